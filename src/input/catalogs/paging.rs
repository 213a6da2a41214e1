//! Follows an answer from page to page, within limits.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use crate::support::cancel::Cancel;
use crate::support::text::grouped;

const MOST_ITEMS: usize = 2_000_000;
const MOST_PAGES: usize = 20_000;

pub struct Page<T> {
    pub items: Vec<T>,
    /// `None` or empty on the last.
    pub next_token: Option<String>,
}

/// `what` names the items, as "partitions" does.
pub fn check_count(count: usize, what: &str) -> Result<()> {
    ensure!(
        count <= MOST_ITEMS,
        "the catalog gives more than {} {what}, which is the limit",
        grouped(MOST_ITEMS as u64)
    );
    Ok(())
}

/// `page_at` is given the token of the page before.
pub fn all_pages<T>(
    what: &str,
    cancel: &Cancel,
    page_at: impl Fn(Option<&str>) -> Result<Page<T>>,
) -> Result<Vec<T>> {
    let mut items = vec![];
    let mut tokens = HashSet::new();
    let mut page = page_at(None)?;
    loop {
        items.append(&mut page.items);
        check_count(items.len(), what)?;
        let Some(token) = page.next_token.filter(|token| !token.is_empty()) else {
            return Ok(items);
        };
        ensure!(!cancel.is_requested(), "the listing was cancelled");
        ensure!(
            tokens.len() < MOST_PAGES,
            "the catalog gives more than {} pages of {what}, which is the limit",
            grouped(MOST_PAGES as u64)
        );
        ensure!(
            tokens.insert(token.clone()),
            "the catalog gives the same page of {what} again"
        );
        page = page_at(Some(&token))?;
    }
}
