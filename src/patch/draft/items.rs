//! A list that is cut into runs once it is edited, so that many insertions do not each shift the whole of it.

use super::Draft;

#[derive(Clone)]
pub(in crate::patch) struct Items<'a> {
    runs: Vec<Vec<Draft<'a>>>,
    len: usize,
}

impl<'a> From<Vec<Draft<'a>>> for Items<'a> {
    fn from(items: Vec<Draft<'a>>) -> Self {
        Self { len: items.len(), runs: vec![items] }
    }
}

impl<'a> Items<'a> {
    pub(in crate::patch) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Draft<'a>> {
        self.runs.iter().flatten()
    }

    pub(super) fn into_vec(self) -> Vec<Draft<'a>> {
        self.runs.into_iter().flatten().collect()
    }

    pub(in crate::patch) fn get_mut(&mut self, at: usize) -> Option<&mut Draft<'a>> {
        let (run, at) = self.locate(at)?;
        self.runs[run].get_mut(at)
    }

    /// `None` if `at` is past the end.
    pub(in crate::patch) fn insert(&mut self, at: usize, item: Draft<'a>) -> Option<()> {
        let (run, at) = match at.checked_sub(1) {
            Some(previous) => self.locate(previous).map(|(run, previous)| (run, previous + 1))?,
            None => (0, 0),
        };
        self.runs[run].insert(at, item);
        self.len += 1;
        self.shorten(run);
        Some(())
    }

    pub(in crate::patch) fn remove(&mut self, at: usize) -> Option<Draft<'a>> {
        let (run, at) = self.locate(at)?;
        let item = self.runs[run].remove(at);
        self.len -= 1;
        self.shorten(run);
        Some(item)
    }

    fn locate(&self, mut at: usize) -> Option<(usize, usize)> {
        for (number, run) in self.runs.iter().enumerate() {
            match at.checked_sub(run.len()) {
                Some(rest) => at = rest,
                None => return Some((number, at)),
            }
        }
        None
    }

    /// Halves a long run. Repeated edits in one place halve it again, so the copying adds up to little.
    fn shorten(&mut self, run: usize) {
        let len = self.runs[run].len();
        if len > 128.max(2 * self.len.isqrt()) {
            let tail = self.runs[run].split_off(len / 2);
            self.runs[run].shrink_to_fit();
            self.runs.insert(run + 1, tail);
        } else if len == 0 && self.runs.len() > 1 {
            self.runs.remove(run);
        }
    }
}
