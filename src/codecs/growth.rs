//! Growing the buffer that a long list is written to.

/// From this many items on, a list's size is estimated from those that are written.
pub(super) const LONG_LIST: usize = 64;

/// Makes room for `more` bytes, given that `done` of a list's `count` items take `len`.
///
/// Growing copies all that is written, so it is done seldom: to what the items so far promise, within reason, and half
/// as much again, since later ones may be larger.
#[inline]
pub(super) fn make_room(out: &mut Vec<u8>, more: usize, len: usize, done: usize, count: usize) {
    if more > out.capacity() - out.len() {
        let promised = (len / done).saturating_mul(count + count / 2 - done);
        out.reserve(more.saturating_add(promised.min(len.saturating_mul(15))));
    }
}
