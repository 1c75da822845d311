//! Reads the values of flags.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use halfway::Algorithm;

const ALGORITHMS: [Algorithm; 3] = [Algorithm::Auto, Algorithm::Bfs, Algorithm::Bidirectional];

pub fn algorithm_parser() -> impl TypedValueParser<Value = Algorithm> {
    PossibleValuesParser::new(ALGORITHMS.map(Algorithm::name))
        .map(|name| ALGORITHMS.into_iter().find(|algorithm| algorithm.name() == name).unwrap_or_default())
}

pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        _ => Err("expected a number of seconds, such as 5 or 0.25".into()),
    }
}

pub fn parse_size(text: &str) -> Result<usize, String> {
    let (number, unit) = text.split_at(text.find(|mark: char| mark.is_ascii_alphabetic()).unwrap_or(text.len()));
    let unit = unit.to_ascii_uppercase();
    let prefix = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(&unit);
    match (number.trim().parse::<f64>(), ["", "K", "M", "G", "T"].iter().position(|known| *known == prefix)) {
        (Ok(number), Some(power)) if number > 0.0 => Ok((number * 1024f64.powi(power as i32)) as usize),
        _ => Err("expected a size above zero, such as 512M or 4G".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_powers_of_1024() {
        for (text, bytes) in [("512M", 512 << 20), ("1g", 1 << 30), ("1.5GiB", 3 << 29), ("64 KB", 65536), ("100", 100)]
        {
            assert_eq!(parse_size(text), Ok(bytes));
        }
        for text in ["", "M", "0", "-1G", "4X", "nan", "1e9"] {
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
