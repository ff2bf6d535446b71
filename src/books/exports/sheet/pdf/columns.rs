//! How wide each column of a table is on paper.

use super::font::width;
use crate::books::exports::sheet::{Cell, Sheet};

/// Of A4, in points.
const SHORT_SIDE: f32 = 595.0;
const LONG_SIDE: f32 = 842.0;
pub const MARGIN: f32 = 48.0;
const SIZE: f32 = 9.5;

/// These three are in multiples of the font's size.
const GAP: f32 = 1.4;
/// Text is not wrapped narrower than this. The font shrinks instead.
const NARROWEST_TEXT: f32 = 12.0;
/// So that rounding wraps nothing that was measured to fit.
const SLACK: f32 = 0.05;

pub struct Layout {
    pub paper: (f32, f32),
    /// Of the font.
    pub size: f32,
    pub columns: Vec<Column>,
}

pub struct Column {
    pub left: f32,
    pub width: f32,
    pub has_figures: bool,
}

impl Layout {
    /// Upright if it fits. Figures and dates are never wrapped, and text shares the room that they leave.
    pub fn of(sheet: &Sheet) -> Self {
        let needs: Vec<_> =
            sheet.heads.iter().enumerate().map(|(index, head)| need(sheet, index, head)).collect();
        let gaps = GAP * needs.len().saturating_sub(1) as f32;
        let least = gaps + needs.iter().map(|(least, _)| least).sum::<f32>();
        let is_upright = least * SIZE <= SHORT_SIDE - 2.0 * MARGIN;
        let paper = if is_upright { (SHORT_SIDE, LONG_SIDE) } else { (LONG_SIDE, SHORT_SIDE) };
        let size = SIZE.min((paper.0 - 2.0 * MARGIN) / least);
        let spare = (paper.0 - 2.0 * MARGIN) / size - least;
        let wished: f32 = needs.iter().map(|(least, whole)| whole - least).sum();
        let granted = if wished > spare { spare / wished } else { 1.0 };
        let figures = sheet.figure_columns();
        let texts = needs.iter().enumerate().zip(&figures).filter(|(_, has_figures)| !**has_figures);
        let widest = texts
            .map(|(need, _)| need)
            .max_by(|(_, a), (_, b)| a.1.total_cmp(&b.1))
            .map_or(0, |(index, _)| index);
        let mut next = MARGIN;
        let column = |((index, (least, whole)), has_figures): ((usize, &(f32, f32)), bool)| {
            let rest = if index == widest { (spare - wished).max(0.0) } else { 0.0 };
            let (left, width) = (next, (least + (whole - least) * granted + rest) * size);
            next += width + GAP * size;
            Column { left, width, has_figures }
        };
        Self { paper, size, columns: needs.iter().enumerate().zip(figures).map(column).collect() }
    }

    pub fn whole_width(&self) -> Column {
        Column { left: MARGIN, width: self.paper.0 - 2.0 * MARGIN, has_figures: false }
    }
}

/// The least that a column can do with, and the width at which nothing in it wraps.
fn need(sheet: &Sheet, index: usize, head: &str) -> (f32, f32) {
    let (mut least, mut whole) = (head.split(' ').map(width).fold(0.0, f32::max), width(head));
    for cell in sheet.column(index) {
        let own = width(&cell.shown(sheet.currency));
        least = least.max(if matches!(cell, Cell::Text(_)) { own.min(NARROWEST_TEXT) } else { own });
        whole = whole.max(own);
    }
    (least + SLACK, whole + SLACK)
}
