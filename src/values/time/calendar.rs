//! Days since 1970-01-01 to and from dates of the proleptic Gregorian calendar.
//!
//! Inside, years start in March, which puts the leap day last, and repeat every 400 years.

const DAYS_PER_CYCLE: i64 = 146_097;
/// From 0000-03-01 to 1970-01-01.
const DAYS_BEFORE_EPOCH: i64 = 719_468;

pub(super) struct Date {
    pub year: i64,
    pub month: u32,
    pub day: u32,
}

impl Date {
    #[inline]
    pub fn from_days(days: i64) -> Self {
        // Counted in quarter days, centuries and years have a constant length.
        let quarters = 4 * (days + DAYS_BEFORE_EPOCH) + 3;
        let century = quarters.div_euclid(DAYS_PER_CYCLE);
        let quarters_in_century = quarters.rem_euclid(DAYS_PER_CYCLE) as u32 | 3;
        let year = 100 * century + i64::from(quarters_in_century / 1461);
        let day_of_year = quarters_in_century % 1461 / 4;
        let from_march = (5 * day_of_year + 2) / 153;
        let day = day_of_year - days_before(from_march) + 1;
        if from_march < 10 {
            Self { year, month: from_march + 3, day }
        } else {
            Self { year: year + 1, month: from_march - 9, day }
        }
    }

    #[inline]
    pub fn to_days(&self) -> i64 {
        let (year, from_march) =
            if self.month > 2 { (self.year, self.month - 3) } else { (self.year - 1, self.month + 9) };
        let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
        365 * year + leap_days + i64::from(days_before(from_march) + self.day - 1) - DAYS_BEFORE_EPOCH
    }

    #[inline]
    pub fn exists(&self) -> bool {
        let last_day = match self.month {
            1 | 3 | 5 | 7 | 8 | 10 | 12 => 31,
            4 | 6 | 9 | 11 => 30,
            2 => 28 + u32::from(self.year % 4 == 0 && (self.year % 100 != 0 || self.year % 400 == 0)),
            _ => 0,
        };
        (1..=last_day).contains(&self.day)
    }
}

/// From March on, every five months have 153 days.
#[inline]
fn days_before(months_from_march: u32) -> u32 {
    (153 * months_from_march + 2) / 5
}
