//! The live and the merged object as a server would store them.

use crate::helpers::defaults::{self, SetDefaults};
use crate::objects::{AnyObject, Error, json};

/// The JSON of both, or `None` if they are the same.
pub(super) type Forms = Result<Option<(Vec<u8>, Vec<u8>)>, Error>;

#[inline]
pub(super) fn forms(live: &[u8], merged: &[u8]) -> Forms {
    let stored = |text: &[u8]| -> Result<AnyObject, Error> {
        let mut object: AnyObject = json::from_slice(text).map_err(Error::without_position)?;
        // A kind without rules still has its quantities respelled and its zeros dropped.
        _ = object.set_defaults();
        Ok(object)
    };
    let mut after = stored(merged)?;
    if json::to_vec(&after)? == live {
        return Ok(None);
    }
    // An older server lacks some of our defaults.
    let before = stored(live)?;
    defaults::keep_allocated(&mut after, &before);
    Ok(Some((json::to_vec(&before)?, json::to_vec(&after)?)))
}
