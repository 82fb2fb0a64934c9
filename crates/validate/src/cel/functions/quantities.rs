//! Quantities. Whether a server calls one an integer depends on how it was written: `1000m` is none.

use cel::common::types::CelDouble;
use cel::common::value::CowVal;
use k8s_types::Quantity;

use super::Arg::{self, Int, Ours, Text};
use super::{Called, Opaque, Stop, boolean, int};
use crate::cel::meter;

#[derive(Clone, Debug)]
pub(in crate::cel) struct Amount {
    pub(super) value: Quantity,
    /// The power of ten in whose units a server counts it, unless it has too many digits for that.
    power: Option<i32>,
    pub(super) length: usize,
    /// A server cannot compare with one through `==`.
    pub(in crate::cel) is_sum: bool,
}

impl Amount {
    fn parse(text: &str) -> Option<Self> {
        let value = text.parse().ok()?;
        let number = text.trim_start_matches(['+', '-']);
        let (number, suffix) =
            number.split_at(number.find(|it: char| it.is_ascii_alphabetic()).unwrap_or(number.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits = whole.trim_start_matches('0').len().max(1) + fraction.len();
        let position = |all: &str| all.split(' ').position(|known| known == suffix).map(|at| at as i32);
        let power = match position("Ki Mi Gi Ti Pi Ei") {
            Some(step) => (fraction.is_empty() && digits as i32 + 3 * step <= 11).then_some(0),
            None => (position("n u m  k M G T P E").map(|step| 3 * step - 9).or_else(|| suffix[1..].parse().ok()))
                .filter(|_| digits <= 18)
                .map(|power| power.saturating_sub(fraction.len() as i32))
                .filter(|power| *power >= -9),
        };
        Some(Self { value, power, length: text.len(), is_sum: false })
    }

    fn to_integer(&self) -> Option<i64> {
        self.power.filter(|power| *power >= 0).and(self.value.to_i64().ok())
    }

    fn plus(&self, other: &Self, sign: i64) -> Option<Self> {
        let power = self.power.zip(other.power).map(|(ours, theirs)| match () {
            () if other.value.is_zero() => ours,
            () if self.value.is_zero() => theirs,
            () => ours.min(theirs),
        });
        let value = self.value.checked_add(&(&other.value * sign)).ok()?;
        Some(Self { value, power, length: self.length.max(other.length), is_sum: true })
    }

    /// A server multiplies its count by the unit, so that `300m` is not quite 0.3.
    fn to_float(&self) -> f64 {
        let unit = |power: i32| format!("1e{power}").parse().unwrap_or(f64::NAN);
        match self.power.unwrap_or(-9) {
            power @ ..0 => (&self.value * 10_i64.pow(power.unsigned_abs())).to_approximate_f64() * unit(power),
            _ => self.value.to_approximate_f64(),
        }
    }
}

pub(super) fn call<'v>(name: &str, _: &[CowVal<'_, 'v>], args: &[Arg<'_, 'v>]) -> Called<'v> {
    let (ours, other) = match (name, args) {
        ("isQuantity", [Text(text)]) => return boolean(Amount::parse(text).is_some()),
        ("quantity", [Text(text)]) => return Ok(Box::new(Opaque::Quantity(Amount::parse(text).ok_or(Stop::Refused)?))),
        (_, [Ours(Opaque::Quantity(ours))]) => (ours, None),
        (_, [Ours(Opaque::Quantity(ours)), Ours(Opaque::Quantity(other))]) => (ours, Some(other.clone())),
        (_, [Ours(Opaque::Quantity(ours)), Int(it)]) => {
            (ours, Some(Amount { value: (*it).into(), power: Some(0), length: 0, is_sum: false }))
        }
        _ => return Err(Stop::NotOurs),
    };
    match (name, other) {
        ("sign", _) => int(ours.value.cmp(&Quantity::ZERO) as i64),
        (".isInteger", _) => boolean(ours.to_integer().is_some()),
        (".asInteger", _) => int(ours.to_integer().ok_or(Stop::Refused)?),
        (".asApproximateFloat", _)
            if ours.power.is_none() && (ours.is_sum || ours.value.to_approximate_f64().abs() > 9e18) =>
        {
            Err(meter::doubt("a server rounds this quantity in its own way").into())
        }
        (".sub", Some(other)) if other.value == i64::MIN.into() => {
            Err(meter::doubt("a server's subtraction overflows").into())
        }
        (".asApproximateFloat", _) => Ok(Box::new(CelDouble::from(ours.to_float()))),
        (".add" | ".sub", Some(other)) => match ours.plus(&other, if name == ".add" { 1 } else { -1 }) {
            Some(sum) => Ok(Box::new(Opaque::Quantity(sum))),
            None => Err(meter::doubt("a sum has too many digits").into()),
        },
        (_, Some(other)) => super::libraries::ordered(name, ours.value.cmp(&other.value)),
        _ => Err(Stop::NotOurs),
    }
}
