//! Listings that other tools print, and our own.

mod clouds;
mod export;
mod fsck;
mod incomplete;
mod inputs;
mod json;
mod paths;
mod samples;
mod stored;
