//! Charts as inline SVG. Widths are percentages, so that text keeps its size on any screen. Each chart's figures are
//! also on its page as text.

use super::prelude::*;
use crate::books::money::share;

const HEIGHT: i64 = 176;
const TOP: i64 = 22;
const BOTTOM: i64 = 136;
/// Positions across a chart are in ten-thousandths of its width.
const WIDTH: i64 = 10_000;

pub struct Point {
    pub month: Day,
    pub amount: Cents,
}

fn across(position: i64) -> String {
    format!("{}.{:02}%", position / 100, position % 100)
}

struct Scale {
    low: Cents,
    high: Cents,
    /// The width of a month.
    step: i64,
}

impl Scale {
    fn of(points: &[Point]) -> Self {
        let amounts = || points.iter().map(|point| point.amount);
        Self {
            low: amounts().fold(0, i64::min),
            high: amounts().fold(0, i64::max),
            step: WIDTH / points.len().max(1) as i64,
        }
    }

    fn x(&self, index: usize) -> i64 {
        index as i64 * self.step + self.step / 2
    }

    fn y(&self, amount: Cents) -> i64 {
        BOTTOM - share(BOTTOM - TOP, amount - self.low, self.high - self.low) as i64
    }
}

impl Desk<'_> {
    fn chart(&self, label: &str, points: &[Point], marks: impl FnOnce(&Scale) -> Markup) -> Markup {
        let scale = Scale::of(points);
        let rule = |class: &str, amount| html! { line class=(class) x1="0" x2="100%" y1=(scale.y(amount)) y2=(scale.y(amount)) {} };
        html! {
            svg.chart role="img" aria-label=(label) width="100%" height=(HEIGHT) {
                @if scale.high > 0 { (rule("grid", scale.high)) text x="0" y=(TOP - 8) { (self.money(scale.high)) } }
                @if scale.low < 0 { (rule("grid", scale.low)) text x="0" y=(BOTTOM + 16) { (self.money(scale.low)) } }
                (rule("axis", 0))
                (marks(&scale))
                @for (index, point) in points.iter().enumerate() {
                    text x=(across(scale.x(index))) y=(if scale.low < 0 { HEIGHT - 6 } else { BOTTOM + 18 }) text-anchor="middle" {
                        (point.month.date().format("%b"))
                    }
                }
            }
        }
    }

    fn hint(&self, point: &Point) -> Markup {
        html! { title { (point.month.date().format("%B %Y")) ": " (self.money(point.amount)) } }
    }

    pub fn bars(&self, label: &str, points: &[Point]) -> Markup {
        self.chart(label, points, |scale| {
            html! {
                @for (index, point) in points.iter().enumerate().filter(|(_, point)| point.amount != 0) {
                    @let (end, base, width) = (scale.y(point.amount), scale.y(0), scale.step * 3 / 5);
                    rect.loss[point.amount < 0] x=(across(scale.x(index) - width / 2)) width=(across(width))
                        y=(end.min(base)) height=((end - base).abs().max(1)) rx="2" { (self.hint(point)) }
                }
            }
        })
    }

    pub fn curve(&self, label: &str, points: &[Point]) -> Markup {
        self.chart(label, points, |scale| {
            let corners = points.iter().enumerate().map(|(index, point)| format!("{},{}", scale.x(index), scale.y(point.amount)));
            let (corners, base) = (corners.collect::<Vec<_>>().join(" "), scale.y(0));
            html! {
                svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } preserveAspectRatio="none" {
                    polygon points={ (scale.x(0)) "," (base) " " (corners) " " (scale.x(points.len().saturating_sub(1))) "," (base) } {}
                    polyline points=(corners) {}
                }
                @for (index, point) in points.iter().enumerate() {
                    circle cx=(across(scale.x(index))) cy=(scale.y(point.amount)) r="3" { (self.hint(point)) }
                }
            }
        })
    }

    /// One bar of amounts that grow older from left to right, with their list.
    pub fn ages(&self, label: &str, parts: &[(&str, Cents)]) -> Markup {
        let total = parts.iter().map(|(_, amount)| amount.max(&0)).sum();
        let edge = |count| {
            share(WIDTH, parts.iter().take(count).map(|(_, amount)| amount.max(&0)).sum(), total) as i64
        };
        html! {
            svg.ages role="img" aria-label=(label) width="100%" height="14" {
                @for age in 0..parts.len() { rect class={ "age-" (age) } x=(across(edge(age))) width=(across(edge(age + 1) - edge(age))) height="14" {} }
            }
            dl.legend { @for (age, (words, amount)) in parts.iter().enumerate().filter(|(_, (_, amount))| *amount != 0) {
                div.spread { dt { span class={ "dot age-" (age) } {} (words) } dd { (self.money(*amount)) } }
            } }
        }
    }
}
