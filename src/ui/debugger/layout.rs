//! Which panes are on the screen, and where. Panes are dropped before any is squeezed.

use enum_map::{Enum, EnumMap};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{self, Position, Rect};

use crate::timeline::Direction;
use crate::ui::widgets::Viewport;

/// Where several share a home, the earlier ones are shown first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Enum)]
pub(crate) enum Pane {
    Code,
    Counters,
    Registers,
    Blocks,
    Values,
    Flight,
    Why,
    Timeline,
    Join,
    Source,
    Costs,
    Advice,
    Compare,
    Occupancy,
    Lds,
    Race,
}

/// The part of the screen that a pane appears in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Home {
    Centre,
    /// Left of the code on a wide screen, and otherwise as `Side`.
    Left,
    Side,
    Bottom,
}

impl Pane {
    pub fn title(self) -> String {
        match self {
            Self::Lds => "LDS".into(),
            Self::Flight => "In flight".into(),
            _ => format!("{self:?}"),
        }
    }

    fn home(self) -> Home {
        match self {
            Self::Code => Home::Centre,
            Self::Blocks => Home::Left,
            Self::Counters | Self::Registers | Self::Values | Self::Flight => Home::Side,
            Self::Why | Self::Timeline | Self::Join | Self::Source => Home::Bottom,
            Self::Costs | Self::Advice | Self::Compare | Self::Occupancy => Home::Bottom,
            Self::Lds | Self::Race => Home::Bottom,
        }
    }
}

pub(crate) struct Layout {
    pub focus: Pane,
    /// Whether the focused pane has the whole screen.
    pub zoomed: bool,
    pub viewports: EnumMap<Pane, Viewport>,
    /// What the panes share.
    pub area: Rect,
    /// Whether a mode has a strip below them. On a small screen, the bottom panes make way.
    pub is_docked: bool,
    /// The most recently asked for first. Where room is short, those are the ones shown.
    recent: Vec<Pane>,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            focus: Pane::Code,
            zoomed: false,
            viewports: EnumMap::default(),
            area: Rect::default(),
            is_docked: false,
            recent: (0..Pane::LENGTH).map(Pane::from_usize).collect(),
        }
    }
}

impl Layout {
    /// The visible panes in reading order, each with its border.
    pub fn arrange(&self) -> Vec<(Pane, Rect)> {
        let Rect { width, height, .. } = self.area;
        if self.zoomed {
            return vec![(self.focus, self.area)];
        }
        let left_width = if width >= 160 { 30 } else { 0 };
        let side_width = match width {
            ..72 => 0,
            72..110 => 32,
            110..180 => 42,
            180.. => 56,
        };
        let bottom_height = if height < 14 || (self.is_docked && height < 30) {
            0
        } else {
            (height * 3 / 10).clamp(8, 16)
        };
        let [top, bottom] =
            layout::Layout::vertical([Fill(1), Length(bottom_height)]).areas(self.area);
        let [left, code, side] =
            layout::Layout::horizontal([Length(left_width), Fill(1), Length(side_width)])
                .areas(top);

        let is_beside = |pane: Pane| match pane.home() {
            Home::Left => left.is_empty(),
            // A lesson may need the map, and that can be drawn at any width.
            home => home == Home::Side || (pane == Pane::Lds && bottom.is_empty()),
        };
        let beside = self.latest(1 + usize::from(side.height >= 22), is_beside);
        let below = self.latest(1 + usize::from(width >= 140), |pane| pane.home() == Home::Bottom);
        let sides = layout::Layout::vertical(&[Fill(3), Fill(2)][..beside.len()]).split(side);
        let bottoms = layout::Layout::horizontal(vec![Fill(1); below.len()]).split(bottom);
        let on_left = self.latest(1, |pane| pane.home() == Home::Left).into_iter().zip([left]);
        on_left
            .chain([(Pane::Code, code)])
            .chain(beside.into_iter().zip(sides.iter().copied()))
            .chain(below.into_iter().zip(bottoms.iter().copied()))
            .filter(|(_, area)| !area.is_empty())
            .collect()
    }

    /// The most recent panes of a kind, in their fixed order, so that none changes places.
    fn latest(&self, count: usize, belongs: impl Fn(Pane) -> bool) -> Vec<Pane> {
        let candidates = self.recent.iter().copied().filter(|pane| belongs(*pane));
        let mut panes: Vec<_> = candidates.take(count).collect();
        panes.sort();
        panes
    }

    pub fn is_visible(&self, pane: Pane) -> bool {
        self.arrange().iter().any(|(visible, _)| *visible == pane)
    }

    pub fn pane_at(&self, position: Position) -> Option<Pane> {
        self.arrange().into_iter().find(|(_, area)| area.contains(position)).map(|(pane, _)| pane)
    }

    /// Brings a pane up. The explanation and the counters give way last.
    pub fn raise(&mut self, pane: Pane) {
        if !self.is_visible(pane) {
            self.recent
                .sort_by_key(|each| (*each != pane, !matches!(each, Pane::Why | Pane::Counters)));
        }
    }

    /// Gives a pane's room to another.
    pub fn dismiss(&mut self, pane: Pane) {
        self.recent.sort_by_key(|each| *each == pane);
        if self.focus == pane {
            (self.focus, self.zoomed) = (Pane::Code, false);
        }
    }

    /// Focuses a pane, on the whole screen if there is no other room for it.
    pub fn show(&mut self, pane: Pane) {
        self.raise(pane);
        self.focus = pane;
        self.zoomed |= !self.is_visible(pane);
    }

    pub fn cycle_focus(&mut self, direction: Direction) {
        let zoomed = std::mem::take(&mut self.zoomed);
        let visible = self.arrange();
        let at = visible.iter().position(|(pane, _)| *pane == self.focus).unwrap_or(0);
        let next = (at as isize + direction.sign()).rem_euclid(visible.len().max(1) as isize);
        self.focus = visible.get(next as usize).map_or(Pane::Code, |(pane, _)| *pane);
        self.zoomed = zoomed;
    }
}
