//! The values: the ends of each range, random ones, and near misses of both.

use anyhow::Result;
use fastrand::Rng;
use k8s_types::api::apiextensions::v1::JSONSchemaProps;
use k8s_types::api::core::v1::{DaemonEndpoint, RangeAllocation, Toleration};
use k8s_types::api::runtime::RawExtension;
use k8s_types::{ByteString, Duration, IntOrString, MicroTime, Quantity, Time, json};
use serde_json::json;

use super::{Own, SpecimenSpec};

const SEED: u64 = 1;
const WRITTEN_OF_EACH: usize = 400;
const NEAR_MISSES_OF_EACH: usize = 60;
const LAST_SECOND_OF_9999: i64 = 253_402_300_799;
const FIRST_SECOND_OF_0000: i64 = -62_167_219_200;

/// Each is tried in every place.
const ANY_JSON: &str = r#"null true 0 1.5 "" "x" [] [1] ["x"] [null] {} {"a":null}"#;
const NUMBERS: &str = "-0.0 3.0 1e3 1e15 1e30 1e-320 2147483647 2147483648 -2147483648 -2147483649 3000000000 \
    9007199254740993 9223372036854775807 9223372036854775808 -9223372036854775808 -9223372036854775809 \
    1.7976931348623157e308";
const TIMES: &str = "2026-01-02T03:04:05@Z 2026-01-02t03:04:05@Z 2026-01-02T03:04:05@z 2026-01-02T03:04:05@+25:00 \
    2026-01-02T03:04:05@-23:59 2026-01-02T03:04:05@+00:61 2026-01-02T03:04:05@ZT 2026-01-02T03:04:05@Zt.000000Z \
    2026-01-02T03:04:05x5Z 2026-02-29T03:04:05@Z 2024-02-29T03:04:05@Z 2026-01-02T24:00:00@Z 2026-01-02T23:59:60@Z \
    0000-01-01T00:00:00@+01:00 9999-12-31T23:59:59@-01:00 2026-01-02T03:04:05.12345678901234567890Z 2026-01-02";
const DURATIONS: &str = "0 +0 + - . .s 1d 1h30m 1.5h .5s 1.s 1µs 1μs 9999999h 2562047h 2562048h 2562047.9h 2562047h48m \
    2562047h47m17s 2562047h47m16.854775807s 2562047h47m16.854775808s -2562047h47m16.854775808s \
    -2562047h47m16.854775809s 2562047h47m16.9s 2562046h59m59.99999999999999999999s 2562046h999m 9223372036854775808ns \
    999999h999999h999999h 9999999999s 999999999m 9999999999999ms 9999999999999999us \
    999999.9h9999999.9m999999999.9s999999999999.9ms999999999999999.9us999999999999999999.9ns";
const QUANTITIES: &str = "0 +1 001 1. .5 1.Ki 1.5Gi 100m 3000E 99999Ei 1e+3 1E3 1e-999 1e999999999999999999 \
    1000e999999999999999999 1e9223372036854775807 1e9223372036854775808 1e-9223372036854775808 \
    1e-9223372036854775809 1e0000000000000000000003 123456789012345678901234567890.123456789012 Ki . 1e 1K 1ki 1e1.5";
const BASE64: &str = "AA== AB== AAA= AAB= AAAA AA A=== AA=A AA==AA== -_-_ ====";
const KEYS: &str = "a a.b/c é $serde_json::private::RawValue";

/// For each field of the spec, items in JSON that the server may store or refuse.
pub fn hostile() -> Vec<(&'static str, Vec<String>)> {
    let rng = &mut Rng::with_seed(SEED);
    let bare = |words: &str| words.split(' ').map(String::from).collect::<Vec<_>>();
    let quoted = |words: &str| words.split(' ').map(|word| json!(word).to_string()).collect::<Vec<_>>();
    let mut around = |words: &str| {
        let texts: Vec<_> = words.split(' ').collect();
        let near = (0..NEAR_MISSES_OF_EACH).map(|at| json!(near_miss(texts[at % texts.len()], rng)).to_string());
        near.chain(quoted(words)).collect::<Vec<_>>()
    };
    let keyed: Vec<_> = quoted(KEYS).iter().map(|key| format!(r#"{{{key}:"1s"}}"#)).collect();
    let places = [
        ("times", "@", around(&TIMES.replace('@', ""))),
        ("micro_times", "@", around(&TIMES.replace('@', ".123456"))),
        ("durations", "@", around(DURATIONS)),
        ("quantities", "@", [around(QUANTITIES), bare(NUMBERS)].concat()),
        ("ports", "@", bare(NUMBERS)),
        ("bytes", "@", around(BASE64)),
        ("int32s", r#"{"Port":@}"#, bare(NUMBERS)),
        ("int64s", r#"{"tolerationSeconds":@}"#, bare(NUMBERS)),
        ("doubles", r#"{"maximum":@}"#, bare(NUMBERS)),
        ("kinds", r#"{"range":"","data":@}"#, quoted(BASE64)),
        ("kinds", r#"{"range":"","data":null,"kind":@}"#, quoted("RangeAllocation Pod Status")),
        ("kinds", r#"{"range":"","data":null,"apiVersion":@}"#, quoted("v1 v2 apps/v1")),
        ("versions", "@", quoted("v1 apps/v1 / a/b/c")),
        ("verbs", "@", Vec::new()),
        ("labels", "@", keyed.clone()),
        ("timeouts", "@", keyed.clone()),
        ("raw", "@", [keyed, bare(NUMBERS)].concat()),
        ("own", r#"{"count":@}"#, bare(NUMBERS)),
    ];
    let fill = |(field, template, values): (_, &str, Vec<String>)| {
        (field, values.iter().chain(&bare(ANY_JSON)).map(|value| template.replace('@', value)).collect())
    };
    places.into_iter().map(fill).collect()
}

/// The text with one character replaced, added or dropped.
fn near_miss(text: &str, rng: &mut Rng) -> String {
    let alphabet: Vec<char> = "0123456789999.,:+-=/ \nTtZzeEhmsi".chars().collect();
    let mut characters: Vec<char> = text.chars().collect();
    let (at, other) = (rng.usize(..characters.len()), alphabet[rng.usize(..alphabet.len())]);
    match rng.u8(..4) {
        0 => drop(characters.remove(at)),
        1 => characters.insert(at + 1, other),
        _ => characters[at] = other,
    }
    characters.into_iter().collect()
}

pub fn written() -> Result<SpecimenSpec> {
    let rng = &mut Rng::with_seed(SEED);
    // Of every magnitude, and at every distance from either end.
    let mut integers = vec![0, i64::MIN, i64::MAX, i32::MIN.into(), i32::MAX.into()];
    for _ in 0..WRITTEN_OF_EACH / 2 {
        let number = rng.i64(..) >> rng.u8(..64);
        integers.extend([number, i64::MAX.wrapping_add(number)]);
    }
    let mut seconds = vec![FIRST_SECOND_OF_0000, Time::ZERO.unix_seconds(), LAST_SECOND_OF_9999];
    seconds.extend((0..WRITTEN_OF_EACH).map(|_| rng.i64(FIRST_SECOND_OF_0000..LAST_SECOND_OF_9999)));
    let bytes: Vec<ByteString> = (0..40).map(|len| (0..len).map(|_| rng.u8(..)).collect::<Vec<_>>().into()).collect();
    let mut quantities: Vec<Quantity> = QUANTITIES.split(' ').flat_map(str::parse).collect();
    for (number, suffix) in integers.iter().zip(["", "n", "m", ".5k", "E", "Ki", ".25Ei", "e-7", "e40"].iter().cycle())
    {
        quantities.extend([format!("{number}{suffix}").parse::<Quantity>()?, format!("1e{number}").parse()?]);
    }
    // The sum turns -0.0 into 0.0, as the server does.
    let doubles = integers.iter().map(|&bits| f64::from_bits(bits as u64) + 0.0).filter(|double| double.is_finite());
    let keys = || KEYS.split(' ').chain([""]);
    Ok(SpecimenSpec {
        times: seconds.iter().map(|&seconds| Time::from_unix_seconds(seconds)).collect(),
        micro_times: seconds.iter().map(|&seconds| MicroTime::from_unix(seconds, rng.i32(0..1_000_000_000))).collect(),
        // Whole seconds and milliseconds have shorter forms.
        durations: integers
            .iter()
            .flat_map(|nanos| [1, 1_000_000, 1_000_000_000].map(|unit| Duration::from_nanos(nanos / unit * unit)))
            .collect(),
        quantities,
        ports: integers.iter().map(|&number| IntOrString::Int(number as i32)).chain(keys().map(Into::into)).collect(),
        int32s: integers.iter().map(|&number| DaemonEndpoint { port: number as i32, ..Default::default() }).collect(),
        int64s: integers
            .iter()
            .map(|&number| Toleration { toleration_seconds: Some(number), ..Default::default() })
            .collect(),
        doubles: doubles.map(|double| JSONSchemaProps { maximum: Some(double), ..Default::default() }).collect(),
        kinds: bytes.iter().map(|data| RangeAllocation { data: data.clone(), ..Default::default() }).collect(),
        bytes,
        versions: json::from_str(r#"["", "v1", "apps/v1"]"#)?,
        verbs: json::from_str(r#"[[], ["get"]]"#)?,
        labels: vec![Default::default(), keys().map(|key| (key, key)).collect()],
        timeouts: vec![keys().map(|key| (key, Duration::ZERO)).collect()],
        raw: ANY_JSON.split(' ').skip(1).map(RawExtension::from_bytes).chain([RawExtension::default()]).collect(),
        own: [i32::MIN, i32::MAX].map(|count| Own { count }).into(),
    })
}
