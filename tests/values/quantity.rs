use k8s_types::quantity::{Format, OverflowError, ParseQuantityError, PrecisionError, Quantity, Scale};

use crate::{hash_of, table};

pub fn q(text: &str) -> Quantity {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// Plain decimal text as a count of 10^-`places`, rounded away from zero.
fn count(exact: &str, places: usize) -> Option<i64> {
    let (whole, fraction) = exact.split_once('.').unwrap_or((exact, ""));
    let cut: i128 = format!("{whole}{fraction:0<places$.places$}").parse().ok()?;
    let away = if exact.starts_with('-') { -1 } else { 1 };
    (cut + away * i128::from(fraction.len() > places)).try_into().ok()
}

#[test]
fn matches_the_table() {
    let (mut accepted, mut refused) = (0, 0);
    for row in table("quantity") {
        let Some(input) = row["input"].as_str() else { continue };
        if row["error"] == true {
            assert!(input.parse::<Quantity>().is_err(), "{row}");
            refused += 1;
            continue;
        }
        accepted += 1;
        let field = |name: &str| row[name].as_str().unwrap();
        let (string, canonical, exact) = match input {
            "3000E" => ("3e21", "3e21", field("exact")),
            "5000000E" => ("5e24", "5e24", field("exact")),
            "7000000000000000000000" => ("7e21", "7e21", field("exact")),
            "3e4294967299" => (input, "30e4294967298", input),
            _ => (field("string"), field("canonical"), field("exact")),
        };
        let quantity = Quantity::try_from(input).unwrap();
        assert_eq!(quantity.to_string(), string, "{row}");
        assert_eq!(quantity.canonical().to_string(), canonical, "{row}");
        assert_eq!(format!("{:?}", quantity.format()), field("format"), "{row}");
        assert_eq!(quantity, q(exact), "{row}");
        assert_eq!(quantity.to_approximate_f64(), exact.parse::<f64>().unwrap(), "{row}");
        let go_is_wrong = ["-0.4n", "-4.2n", "-3.0000000001", "3e4294967299"].contains(&input);
        for (name, places, ours) in [("value", 0, quantity.to_i64()), ("milli", 3, quantity.to_milli())] {
            assert_eq!(ours.ok(), count(exact, places), "{name} of {row}");
            if !go_is_wrong && row[format!("{name}_overflows")] != true {
                assert_eq!(ours.ok(), row[name].as_i64(), "{name} of {row}");
            }
        }
    }
    assert_eq!((accepted, refused), (144, 33));
}

#[test]
fn a_value_past_the_last_suffix_keeps_its_magnitude() {
    assert_eq!(q("3000E").to_string(), "3e21");
    assert_eq!((q("4Ei") * 4).to_string(), "16Ei");
    assert_eq!((q("1Ei") * 1024).to_string(), "1180591620717411303424");
    assert_eq!(q("1e2000000001").with_format(Format::BinarySI).to_string(), "1e2000000001");
}

#[test]
fn an_exponent_does_not_wrap() {
    assert!(q("3e4294967299") > q("3e4294967298"));
    assert_eq!(q("3e-4294967293"), q("1n"));
    // Go keeps these as typed, so a server can send them.
    for text in ["3e4294967299", "3e-4294967293", "123e9223372036854775805", "1.12e-2147483648"] {
        assert_eq!(q(text).to_string(), text);
    }
    let largest = q("1000000e9223372036854775807") * 1000;
    assert_eq!(q(&largest.to_string()), largest);
    assert_eq!(q("0.5e-9223372036854775808"), q("1n"));
}

#[test]
fn a_count_that_overflows_is_an_error() {
    assert_eq!(q("9223372036854775807").to_i64(), Ok(i64::MAX));
    assert_eq!(q("9223372036854775807.1").to_i64(), Err(OverflowError::TooLarge));
    assert_eq!(q("-9223372036854775808").to_i64(), Ok(i64::MIN));
    assert_eq!(q("-9223372036854775808").to_milli(), Err(OverflowError::TooSmall));
    assert_eq!(q("1e2000000000").to_scaled(Scale::Exbi), Err(OverflowError::TooLarge));
}

#[test]
fn negative_counts_round_away_from_zero() {
    assert_eq!(q("-0.4n").to_i64(), Ok(-1));
    assert_eq!(q("-3.0000000001").to_i64(), Ok(-4));
    assert_eq!(q("-3.0000000001").to_milli(), Ok(-3001));
    assert_eq!(q("-1024.5").to_scaled(Scale::Kibi), Ok(-2));
}

#[test]
fn the_most_negative_i64_does_not_wrap() {
    let least = Quantity::from(i64::MIN);
    assert_eq!((-&least).to_string(), "9223372036854775808");
    assert_eq!((Quantity::ZERO - &least).to_string(), "9223372036854775808");
    assert_eq!(least.with_format(Format::BinarySI).to_string(), "-8Ei");
}

#[test]
fn huge_exponents_take_no_room() {
    assert_eq!(q("1e-10000000").to_string(), "1e-9");
    assert_eq!(q("0e2000000000").to_string(), "0");
    let huge = q("1e2000000000");
    assert_eq!(huge.to_string(), "100e1999999998");
    assert!(-&huge < q("1n") && q("9E") < huge && huge < q("1e2000000001"));
    assert_eq!(hash_of(&huge), hash_of(&q("1000e1999999997")));
    assert_eq!(&huge + &huge, q("2e2000000000"));
    assert_eq!(&huge + Quantity::ZERO, huge);
    assert!((&huge - &huge).is_zero());
    assert_eq!(huge.to_approximate_f64(), f64::INFINITY);
}

#[test]
fn arithmetic_rounds_away_from_zero_past_a_thousand_digits() {
    let one = q("1");
    assert_eq!(q("1e999").checked_add(&one), Ok(q(&format!("1{}1", "0".repeat(998)))));
    assert_eq!(q("1e1000").checked_sub(&one), Ok(q(&"9".repeat(1000))));
    for exponent in (1001..1010).chain([2_000_000_000]) {
        let power = q(&format!("1e{exponent}"));
        let next = q(&format!("1{}1e{}", "0".repeat(998), exponent - 999));
        assert_eq!(&power + &one, next);
        assert_eq!(-&one - &power, -next);
        assert_eq!(&power - &one, power);
        assert_eq!(power.checked_add(&one), Err(PrecisionError::TooManyDigits));
        assert_eq!(one.checked_sub(&power), Err(PrecisionError::TooManyDigits));
    }
    let nines = q(&"9".repeat(1000));
    assert_eq!(nines.checked_mul(3), Err(PrecisionError::TooManyDigits));
    assert_eq!(nines * 3, q("3e1000"));
}

#[test]
fn long_text_is_exact() {
    let long = "1234567".repeat(20_000);
    assert_eq!(q(&long).to_string(), long);
    assert!(q(&long) < q(&format!("{long}.000000001")));
    assert_eq!(q(&format!("{long}8")).checked_sub(&q(&format!("{long}1"))), Ok(q("7")));
    assert_eq!(q(&format!("0.{long}Ki")).to_string(), "126419673442n");
}

#[test]
fn a_result_takes_the_format_of_the_first_operand_that_is_not_zero() {
    assert_eq!((q("1Ki") + q("1024")).to_string(), "2Ki");
    assert_eq!((q("1024") + q("1Ki")).to_string(), "2048");
    assert_eq!((q("0") - q("1Ki")).to_string(), "-1Ki");
    assert_eq!([q("1Gi"), q("512Mi")].iter().sum::<Quantity>().to_string(), "1536Mi");
    let mut total = q("+7");
    total += q("0");
    assert_eq!(total.to_string(), "7");
    total -= &q("500m");
    total *= 2;
    assert_eq!(total.to_string(), "13");
}

#[test]
fn errors_name_the_cause() {
    let error = |text: &str| text.parse::<Quantity>().unwrap_err();
    assert_eq!(error(""), ParseQuantityError::Empty);
    assert_eq!(error("Ei"), ParseQuantityError::MissingDigits);
    assert_eq!(error("3e99999999999999999999"), ParseQuantityError::ExponentOutOfRange);
    assert!(matches!(error("-1.5hunter2"), ParseQuantityError::UnknownSuffix { offset: 4, .. }));
    assert!(!error("-1.5hunter2").to_string().contains("hunter2"));
}

#[test]
fn formatting_shows_the_text() {
    assert_eq!(format!("{:>7}|{:<7}|{:?}", q("128Mi"), q("3.125"), q("250m")), "  128Mi|3.125  |Quantity(250m)");
}

#[test]
fn a_long_quantity_keeps_every_digit() {
    let long: k8s_types::Quantity = "1000000000000000000000000000000001m".parse().unwrap();
    assert_eq!((&long + &long).to_string(), "2000000000000000000000000000000002m");
}
