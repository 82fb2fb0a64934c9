use k8s_types::{IntOrString, PercentError, Str};
use serde_json::Value;

use crate::{hash_of, table};

#[test]
fn scales_as_go_does() {
    let rows: Vec<_> = table("intstr").into_iter().filter(|row| row["error"] != true).collect();
    assert_eq!(rows.len(), 35);
    for row in rows {
        let value = match serde_json::from_str(row["json"].as_str().unwrap()).unwrap() {
            Value::Null => IntOrString::default(),
            Value::String(text) => text.into(),
            number => i32::try_from(number.as_i64().unwrap()).unwrap().into(),
        };
        let total = row["total"].as_i64().unwrap().try_into().unwrap();
        assert_eq!(value.scale_down(total).ok().map(i64::from), row["down"].as_i64(), "{row}");
        assert_eq!(value.scale_up(total).ok().map(i64::from), row["up"].as_i64(), "{row}");
    }
}

#[test]
fn scaling_errors_name_the_cause() {
    let scale = |text: &str, total| IntOrString::from(text).scale_up(total);
    assert_eq!(scale("30", 1), Err(PercentError::MissingPercentSign));
    assert_eq!(scale("12.5%", 1), Err(PercentError::NotAnInteger));
    assert_eq!(scale("9223372036854775808%", 0), Err(PercentError::Overflow));
}

#[test]
fn a_scaled_value_past_i32_is_an_error() {
    assert_eq!(IntOrString::from_percent(100).scale_up(i32::MAX), Ok(i32::MAX));
    assert_eq!(IntOrString::from_percent(101).scale_up(i32::MAX), Err(PercentError::Overflow));
    assert_eq!(IntOrString::from("-9223372036854775808%").scale_down(i32::MIN), Err(PercentError::Overflow));
}

#[test]
fn scaling_brackets_the_exact_share() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..10_000 {
        let (percent, total) = (rng.i32(-100..=100), rng.i32(-i32::MAX..) >> rng.u8(..32));
        let value = IntOrString::from_percent(percent);
        let [down, up] = [value.scale_down(total), value.scale_up(total)].map(|count| 100 * i64::from(count.unwrap()));
        let exact = i64::from(percent) * i64::from(total);
        assert!((0..100).contains(&(exact - down)) && (0..100).contains(&(up - exact)), "{value} of {total}");
        assert_eq!(value.as_percent(), Some(percent.into()));
        assert_eq!(value.to_string().parse(), Ok(value));
        assert_eq!(IntOrString::Int(total).to_string().parse(), Ok(IntOrString::Int(total)));
    }
}

#[test]
fn only_parsing_turns_text_into_a_number() {
    assert_eq!("+80".parse(), Ok(IntOrString::Int(80)));
    assert_eq!("2147483648".parse(), Ok(IntOrString::from("2147483648")));
    assert_ne!(IntOrString::from("80"), IntOrString::from(80));
    assert_eq!(hash_of(&IntOrString::from(Str::from("80"))), hash_of(&IntOrString::from(String::from("80"))));
    assert_eq!(format!("{:>4}|{:<5}|", IntOrString::from(80), IntOrString::from("http")), "  80|http |");
}
