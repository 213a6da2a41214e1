//! Walking a range of ids. Each kind of id is a type of its own, which `Range` cannot step through.

use std::ops::Range;

use index_vec::Idx;

/// Each id of the range, in rising order.
pub fn each<I: Idx>(
    range: Range<I>,
) -> impl ExactSizeIterator<Item = I> + DoubleEndedIterator + Clone {
    (range.start.index()..range.end.index()).map(I::from_usize)
}
