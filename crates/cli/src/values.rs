//! Reads the values of flags.

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use halfway_model::Objective;

/// One of `choices`, by its name.
pub fn choice<T: Copy + Send + Sync>(
    choices: &'static [T],
    name_of: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let named = move |name: String| {
        choices
            .iter()
            .copied()
            .find(|&choice| name_of(choice) == name)
            .ok_or("unknown")
    };
    PossibleValuesParser::new(choices.iter().copied().map(name_of)).try_map(named)
}

pub fn objective_flag(objective: Objective) -> &'static str {
    match objective {
        Objective::SumOfCosts => "sum-of-costs",
        Objective::MakespanThenSum => "makespan-then-sum",
        other => other.name(),
    }
}

pub fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text
        .trim_end_matches('%')
        .parse()
        .ok()
        .filter(|percent: &f64| percent.is_finite() && *percent >= 0.0);
    percent.ok_or("expected a percentage of 0 or more, such as 5 or 0.5")
}

pub fn parse_count(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().or(Err("expected a whole number of 1 or more"))
}

pub fn parse_whole<T: TryFrom<u128>>(text: &str) -> Result<T, &'static str> {
    text.parse::<u128>()
        .or(Err("expected a whole number of 0 or more"))?
        .try_into()
        .or(Err("this number is too large"))
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err("expected a number of seconds, such as 5 or 0.25"),
    }
}

pub fn parse_size(text: &str) -> Result<usize, &'static str> {
    // The zero is for `.5G`.
    match parse_size::Config::new()
        .with_binary()
        .parse_size(format!("0{}", text.trim().trim_start_matches('+')))
    {
        Ok(bytes @ 1..) => Ok(bytes.try_into().unwrap_or(usize::MAX)),
        Err(parse_size::Error::PosOverflow) => Ok(usize::MAX),
        _ => Err("expected a size above zero, such as 512M or 4G"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_powers_of_1024() {
        let sizes = [
            ("512M", 512 << 20),
            ("1g", 1 << 30),
            ("1.5GiB", 3 << 29),
            (".5G", 1 << 29),
            ("64 KB", 65536),
        ];
        for (text, bytes) in
            sizes
                .into_iter()
                .chain([("100", 100), ("+2k", 2048), ("99999999999T", usize::MAX)])
        {
            assert_eq!(parse_size(text), Ok(bytes), "{text}");
        }
        for text in ["", "M", "0", "-1G", "4X", "nan"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn seconds_may_be_fractions_but_not_negative() {
        assert_eq!(parse_seconds("0.25"), Ok(Duration::from_millis(250)));
        assert_eq!(parse_seconds("1e99"), Ok(Duration::MAX));
        assert!(parse_seconds("-1").is_err() && parse_seconds("NaN").is_err());
    }
}
