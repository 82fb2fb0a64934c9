//! Objects compressed against one that is like them.
//!
//! A base is the bytes of an earlier object, and serves as LZ4's dictionary. It is on offer for as long as the cache
//! holds an object that is much like it, and lives for as long as one needs it.

use std::sync::{Arc, Weak};

const BUCKETS: usize = 64;
/// Two objects are of one family, such as the Pods of one template, if this many buckets of their sketches agree.
const ALIKE: usize = 40;
const MOST_BASES: usize = 64;
const MOST_FAMILIES: usize = 64;
/// LZ4 looks back 64 KiB, which has to span the base and the object.
const LONGEST_BASE: usize = 32 << 10;

/// For each bucket, the least hash of the runs of 16 bytes that fall in it. Like texts have like sketches.
struct Sketch([u16; BUCKETS]);

impl Sketch {
    fn of(bytes: &[u8]) -> Self {
        let mut least = [u16::MAX; BUCKETS];
        // Runs start at chosen bytes, not at chosen offsets, so that an insertion shifts nothing.
        for at in memchr::memchr3_iter(b'\n', 0x12, b',', &bytes[..bytes.len().min(LONGEST_BASE)]) {
            let Some(run) = bytes[at..].first_chunk::<16>() else { break };
            let run = u128::from_le_bytes(*run);
            let hash = ((run as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ (run >> 64) as u64)
                .wrapping_mul(0xd6e8_feb8_6659_fd93);
            let bucket = &mut least[(hash >> 58) as usize];
            *bucket = (*bucket).min((hash >> 42) as u16);
        }
        Self(least)
    }

    fn likeness(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(one, other)| u16::from(one == other)).sum::<u16>().into()
    }
}

/// What the objects that are much like a base hold, to keep it on offer.
struct Offer {
    base: Arc<[u8]>,
}

#[derive(Clone)]
enum Base {
    None,
    Unlike(Arc<[u8]>),
    Alike(Arc<Offer>),
}

/// What it takes to expand the bytes, which their entry holds.
#[derive(Clone)]
pub(super) struct Recipe {
    base: Base,
    len: usize,
}

impl Recipe {
    pub(super) fn expanded_len(&self) -> usize {
        self.len
    }

    pub(super) fn expand(&self, bytes: &[u8]) -> Result<Vec<u8>, lz4_flex::block::DecompressError> {
        lz4_flex::block::decompress_with_dict(bytes, self.len, self.base.bytes())
    }
}

pub(super) struct Compressed {
    pub(super) recipe: Recipe,
    pub(super) bytes: Vec<u8>,
}

impl Compressed {
    pub(super) fn alone(bytes: &[u8]) -> Self {
        Self::against(Base::None, bytes)
    }

    fn against(base: Base, bytes: &[u8]) -> Self {
        Self {
            bytes: lz4_flex::block::compress_with_dict(bytes, base.bytes()),
            recipe: Recipe { base, len: bytes.len() },
        }
    }
}

impl Base {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::None => &[],
            Self::Unlike(bytes) => bytes,
            Self::Alike(offer) => &offer.base,
        }
    }
}

/// Learns the bases from the objects that it compresses.
#[derive(Default)]
pub(super) struct Compressor {
    offers: Vec<(Sketch, Weak<Offer>)>,
    /// Families that have no base, with the bytes that their members took. The last one was seen last.
    families: Vec<(Sketch, usize)>,
}

impl Compressor {
    pub(super) fn compress(&mut self, bytes: &[u8]) -> Compressed {
        let sketch = Sketch::of(bytes);
        self.offers.retain(|(_, offer)| offer.strong_count() > 0);
        let offers = self.offers.iter().map(|(known, offer)| (known.likeness(&sketch), offer));
        let best = offers.max_by_key(|(likeness, _)| *likeness);
        let compressed = match best.and_then(|(likeness, offer)| Some((likeness, offer.upgrade()?))) {
            Some((ALIKE.., offer)) => return Compressed::against(Base::Alike(offer), bytes),
            Some((_, offer)) => Compressed::against(Base::Unlike(Arc::clone(&offer.base)), bytes),
            None => Compressed::alone(bytes),
        };
        let family = self.families.iter().rposition(|(known, _)| known.likeness(&sketch) >= ALIKE);
        let spent = compressed.bytes.len() + family.map_or(0, |at| self.families.remove(at).1);
        // A family has paid for a base once its members have taken as much as one.
        let has_paid = family.is_some() && spent >= bytes.len();
        if bytes.len() <= LONGEST_BASE && (has_paid || self.offers.is_empty()) {
            return Compressed::against(Base::Alike(self.offer(bytes, sketch)), bytes);
        }
        if self.families.len() == MOST_FAMILIES {
            self.families.remove(0);
        }
        self.families.push((sketch, spent));
        compressed
    }

    #[cfg(test)]
    pub(super) fn bases(&self) -> Vec<Weak<[u8]>> {
        self.offers.iter().filter_map(|(_, offer)| Some(Arc::downgrade(&offer.upgrade()?.base))).collect()
    }

    fn offer(&mut self, bytes: &[u8], sketch: Sketch) -> Arc<Offer> {
        let least_used = (0..self.offers.len()).min_by_key(|at| self.offers[*at].1.strong_count());
        if let Some(at) = least_used.filter(|_| self.offers.len() == MOST_BASES) {
            self.offers.remove(at);
        }
        let offer = Arc::new(Offer { base: bytes.into() });
        self.offers.push((sketch, Arc::downgrade(&offer)));
        offer
    }
}
