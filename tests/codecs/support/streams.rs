//! Runs the incremental decoders over chunks. An error at the end of the stream is the last outcome.

use k8s_types::protobuf::Decode;
use k8s_types::{DecodeOptions, Error, WatchEvent, json, protobuf};
use serde::de::DeserializeOwned;

macro_rules! runner {
    ($name:ident, $module:ident::$decoder:ident, $bound:path, $next:ident, $output:ty) => {
        pub fn $name<'a, T: $bound>(
            chunks: impl IntoIterator<Item = &'a [u8]>,
            options: &DecodeOptions,
        ) -> Vec<Result<$output, Error>> {
            let (mut decoder, mut outcomes) = ($module::$decoder::<T>::with_options(options), Vec::new());
            for chunk in chunks {
                decoder.push(chunk);
                outcomes.extend(std::iter::from_fn(|| decoder.$next().transpose()));
            }
            outcomes.extend(decoder.finish().err().map(Err));
            outcomes
        }
    };
}

runner!(protobuf_watch, protobuf::WatchDecoder, Decode, next_event, WatchEvent<T>);
runner!(json_watch, json::WatchDecoder, DeserializeOwned, next_event, WatchEvent<T>);
runner!(protobuf_list, protobuf::ListDecoder, Decode, next_item, T);
runner!(json_list, json::ListDecoder, DeserializeOwned, next_item, T);

#[track_caller]
pub fn all_ok<T>(outcomes: Vec<Result<T, Error>>) -> Vec<T> {
    outcomes.into_iter().collect::<Result<_, _>>().unwrap()
}

pub fn first<T>(outcomes: Vec<Result<T, Error>>) -> Result<T, Error> {
    outcomes.into_iter().next().expect("an item or an error")
}
