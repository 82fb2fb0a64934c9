use fastrand::Rng;
use k8s_types::quantity::{Format, Quantity, Scale};

use crate::quantity::q;
use crate::{any_i64, hash_of};

const ROUNDS: usize = 10_000;

fn any_quantity(rng: &mut Rng) -> Quantity {
    let sign = rng.choice(["", "", "-", "+", "0"]).unwrap();
    let whole = if rng.bool() { rng.u128(..2000) } else { rng.u128(..) >> rng.u8(..128) };
    let fraction = if rng.u8(..3) == 0 { format!(".{:03}", rng.u64(..) >> rng.u8(..64)) } else { String::new() };
    let exponent = format!("e{}", rng.i8(-30..60));
    let suffixes = ["", "n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei", &exponent];
    q(&format!("{sign}{whole}{fraction}{}", rng.choice(suffixes).unwrap()))
}

#[test]
fn printing_then_parsing_keeps_the_value() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..ROUNDS {
        let quantity = any_quantity(&mut rng);
        let forms = [Format::DecimalSI, Format::DecimalExponent].map(|format| quantity.with_format(format));
        for form in forms.iter().chain([&quantity, &quantity.canonical()]) {
            let read = q(&form.to_string());
            assert_eq!(read, quantity);
            assert_eq!(read.cmp(&quantity), std::cmp::Ordering::Equal);
            assert_eq!(hash_of(&read), hash_of(&quantity), "{quantity}");
        }
    }
}

#[test]
fn order_and_arithmetic_agree_with_integers() {
    let mut rng = Rng::with_seed(2);
    let nanos = |count: i128| q(&format!("{count}n"));
    for _ in 0..ROUNDS {
        let [a, b] = [(); 2].map(|()| i128::from(any_i64(&mut rng)) * 10_i128.pow(rng.u32(..19)));
        assert_eq!(nanos(a).cmp(&nanos(b)), a.cmp(&b));
        assert_eq!(nanos(a) == nanos(b), a == b);
        assert_eq!(nanos(a) + nanos(b), nanos(a + b));
        assert_eq!(nanos(a) - nanos(b), nanos(a - b));
        assert_eq!((nanos(a).is_negative(), nanos(a).is_zero(), nanos(a).is_positive()), (a < 0, a == 0, a > 0));
        assert_eq!(Quantity::from(a), nanos(a) * 1_000_000_000);
        let (count, factor) = (any_i64(&mut rng), any_i64(&mut rng));
        assert_eq!(nanos(count.into()) * factor, nanos(i128::from(count) * i128::from(factor)));
    }
}

#[test]
fn arithmetic_obeys_its_laws_at_any_size() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..ROUNDS {
        let [a, b, c] = &[(); 3].map(|()| any_quantity(&mut rng));
        let factor = any_i64(&mut rng);
        assert_eq!(a + b, b + a);
        assert_eq!((a + b) + c, a + (b + c));
        assert_eq!(&((a + b) - b), a);
        assert_eq!(hash_of(&((a + b) - b)), hash_of(a), "{a} {b}");
        assert_eq!(&-(-a), a);
        assert_eq!((a + b) * factor, a * factor + b * factor);
        assert_eq!(a.cmp(b), (a - b).cmp(&Quantity::ZERO), "{a} {b}");
        assert_eq!(a.cmp(b), (b + c).cmp(&(a + c)).reverse(), "{a} {b} {c}");
        assert_eq!(a.checked_add(b), Ok([a, b].into_iter().sum()));
    }
}

#[test]
fn scales_match_their_suffixes_and_round_away_from_zero() {
    use Scale::*;
    let scales = [Nano, Micro, Milli, Unit, Kilo, Mega, Giga, Tera, Peta, Exa, Kibi, Mebi, Gibi, Tebi, Pebi, Exbi];
    let suffixes = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
    let mut rng = Rng::with_seed(4);
    for (scale, suffix) in scales.into_iter().zip(suffixes) {
        assert_eq!(Quantity::from_scaled(3, scale).to_string(), format!("3{suffix}"));
        for _ in 0..ROUNDS / 10 {
            let count = any_i64(&mut rng);
            let quantity = Quantity::from_scaled(count, scale);
            assert_eq!(quantity, q(&format!("1{suffix}")) * count);
            assert_eq!(quantity.to_scaled(scale), Ok(count));
            let away = if count < 0 { -1 } else { 1 };
            let beyond = quantity + Quantity::from_scaled(away, Nano);
            assert_eq!(beyond.to_scaled(scale).ok(), count.checked_add(away), "{beyond} in {scale:?}");
        }
    }
}
