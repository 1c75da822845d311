//! A plan and its bound closing in, beside the results of other solvers.

const LEFT: f64 = 64.0;
const RIGHT: f64 = 520.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = 300.0;
/// The axis of time is logarithmic, and spans so many powers of ten.
const DECADES: i32 = 3;

pub struct Chart {
    pub title: String,
    /// Seconds, cost and bound.
    pub history: Vec<[f64; 3]>,
    pub peers: Vec<(String, f64)>,
    /// The sum of the distances.
    pub least: f64,
    pub seconds: f64,
}

impl Chart {
    pub fn svg(&self) -> String {
        let span = 1.15
            * self
                .peers
                .iter()
                .fold(1f64, |most, peer| most.max(peer.1 - self.least));
        let x = |time: f64| {
            RIGHT
                + (RIGHT - LEFT)
                    * ((time / self.seconds).log10() / f64::from(DECADES)).clamp(-1.0, 0.0)
        };
        let y = |sum: f64| BOTTOM - (BOTTOM - TOP) * (sum - self.least) / span;
        let mut parts = vec![label(LEFT, 18.0, "start", "#222", &self.title)];
        for time in (0..=DECADES).map(|power| self.seconds / 10f64.powi(power)) {
            parts.push(format!(
                r##"<path d="M{:.1} {TOP}V{BOTTOM}" stroke="#ddd"/>"##,
                x(time)
            ));
            parts.push(label(
                x(time),
                BOTTOM + 16.0,
                "middle",
                "#222",
                &format!("{time} s"),
            ));
        }
        for sum in (0..=4).map(|quarter| (self.least + span * f64::from(quarter) / 4.0).round()) {
            parts.push(label(LEFT - 8.0, y(sum), "end", "#222", &sum.to_string()));
        }
        let mut names = Vec::new();
        for (name, sum) in &self.peers {
            parts.push(format!(
                r##"<path d="M{LEFT} {:.1}H{RIGHT}" stroke="#888" stroke-dasharray="4"/>"##,
                y(*sum)
            ));
            names.push((*sum, "#666", &name[..]));
        }
        for (column, colour, name) in [
            (1, "#0b62c4", "halfway's plan"),
            (2, "#b54a00", "halfway's bound"),
        ] {
            let Some((first, last)) = self.history.first().zip(self.history.last()) else {
                break;
            };
            let step = |point: &[f64; 3]| format!("H{:.1}V{:.1}", x(point[0]), y(point[column]));
            let (start, steps) = (
                (x(first[0]), y(first[column])),
                String::from_iter(self.history.iter().map(step)),
            );
            parts.push(format!(
                r#"<path d="M{:.1} {:.1}{steps}H{RIGHT}" stroke="{colour}" stroke-width="2" clip-path="url(#plot)"/>"#,
                start.0, start.1
            ));
            names.push((last[column], colour, name));
        }
        names.sort_by(|first, second| second.0.total_cmp(&first.0));
        let mut lowest = 0f64;
        for (sum, colour, name) in names {
            lowest = y(sum).max(lowest + 14.0);
            parts.push(label(
                RIGHT + 8.0,
                lowest,
                "start",
                colour,
                &format!("{name}: {sum}"),
            ));
        }
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 330" font-family="sans-serif" font-size="12" fill="none">
<clipPath id="plot"><path d="M0 {TOP}H720V330H0z"/></clipPath><rect width="720" height="330" fill="#fff"/>
{}
</svg>
"##,
            parts.join("\n")
        )
    }
}

fn label(x: f64, y: f64, anchor: &str, colour: &str, text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    format!(
        r#"<text x="{x:.1}" y="{y:.1}" dy="4" text-anchor="{anchor}" fill="{colour}">{text}</text>"#
    )
}
