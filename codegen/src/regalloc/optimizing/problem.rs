//! The state of one allocation: webs, the sites that mention them, and the pieces that are to get registers.

use std::collections::BinaryHeap;

use bumpalo::Bump;
use tinsel_ir::mir::{Entity, EntityVec, Inst, Value};
use tinsel_ir::tables::{ClassId, PhysReg, RegSet, RuleSet, UnitSet};

use super::costs::Prices;
use super::encodings::Encodings;
use super::layout::Layout;
use super::min_cut::Network;
use super::occupancy::Occupancy;
use super::{GroupId, PieceId, SiteId, WebId};
use crate::analysis::{Point, Segment};
use crate::regalloc::{GroupOrder, RegisterFile};

/// What a site would gain from sharing a register with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Partner {
    None,
    Reg(PhysReg),
    Site(SiteId),
}

/// The registers that suit a site. A set would be a third of its size.
#[derive(Clone, Copy)]
pub(super) enum Allowed {
    Class(ClassId),
    /// The set at this place of [`Problem::narrowed`].
    Narrowed(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Site {
    pub allowed: Allowed,
    /// For a write, the first point of what it defines.
    pub point: Point,
    pub inst: Inst,
    pub index: u16,
    pub writes: bool,
    /// Its instruction is redundant.
    pub is_dropped: bool,
    /// It writes nothing in particular.
    pub is_undefined: bool,
    /// Its instruction reads no value.
    pub is_from_nothing: bool,
    /// It is one side of a copy, which can be a load or a store if the other side has a register.
    pub may_fold: bool,
    /// Of a register that its instruction's short forms cannot name.
    pub high_cost: f32,
    pub reg: Option<PhysReg>,
    pub web: WebId,
    pub piece: Option<PieceId>,
    pub group: Option<GroupId>,
    /// Of one more instruction in its block.
    pub cost: f32,
    pub partners: [Partner; 2],
    /// From sharing with a partner.
    pub gain: f32,
}

impl Site {
    /// The end of the points at which it needs its register.
    #[inline]
    pub fn end(&self) -> Point {
        if self.writes { self.point.next_step() } else { self.point.writing() }
    }
}

/// Sites whose registers should be in order.
#[derive(Clone, Copy)]
pub(super) struct Group<'b> {
    pub order: GroupOrder,
    pub sites: &'b [SiteId],
}

#[derive(Clone, Copy)]
pub(super) struct Web<'b> {
    pub segments: &'b [Segment],
    /// By rising point, reads first.
    pub sites: &'b [SiteId],
    pub class: ClassId,
    /// The instruction that makes it, if it is a constant. That is then no site, and the web has no slot.
    pub recipe: Option<Inst>,
    /// How many instructions it takes to bring it into a register.
    pub load_length: f32,
    pub has_short_load: bool,
    /// Of a store after every write.
    pub store_cost: f32,
    pub is_split: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Piece<'b> {
    pub allowed: RegSet,
    pub web: WebId,
    pub segments: &'b [Segment],
    pub sites: &'b [SiteId],
    pub points: u32,
    /// What it saves for each point that it holds a register. It is infinite if the piece cannot be cut.
    pub weight: f32,
    /// What a high register would cost it.
    pub high_cost: f32,
    pub has_partners: bool,
    /// One of them is a machine register.
    pub wants_register: bool,
    pub has_groups: bool,
    pub is_queued: bool,
    pub reg: Option<PhysReg>,
    /// How many more times it may be cut by region.
    pub regions_left: u8,
    /// It has failed once, and waits to be cut until the others have chosen.
    pub is_deferred: bool,
}

impl Piece<'_> {
    /// About how many steps it takes to try a register for it.
    #[inline]
    pub fn work(&self) -> usize {
        self.sites.len() + self.segments.len() + self.points as usize / 16
    }
}

/// Arrays that outlive a function.
#[derive(Default)]
pub(super) struct Storage {
    pub sites: EntityVec<SiteId, Site>,
    pub encodings: Encodings,
    pub occupancy: Occupancy,
    pub network: Network,
    pub queue: BinaryHeap<(u64, PieceId)>,
    /// Scratch for cutting one piece.
    pub cutting: Bump,
}

pub(super) struct Problem<'b> {
    pub rules: &'static RuleSet,
    pub file: &'b RegisterFile,
    pub layout: &'b Layout<'b>,
    pub scratch: &'b Bump,
    pub prices: Prices,
    pub low: UnitSet,
    pub callee_saved: UnitSet,
    /// The units that something has been given or writes.
    pub used: UnitSet,
    pub sites: &'b mut EntityVec<SiteId, Site>,
    pub narrowed: &'b [RegSet],
    pub webs: EntityVec<WebId, Web<'b>>,
    pub pieces: EntityVec<PieceId, Piece<'b>>,
    pub groups: EntityVec<GroupId, Group<'b>>,
    pub occupancy: &'b mut Occupancy,
    pub network: &'b mut Network,
    pub queue: &'b mut BinaryHeap<(u64, PieceId)>,
    pub cutting: &'b mut Bump,
    /// Instructions that coalescing left with nothing to do, and constants that are to be made afresh.
    pub redundant: bumpalo::collections::Vec<'b, Inst>,
    /// Those that may turn out to do nothing: copies, and definitions of what is undefined.
    pub doubtful: bumpalo::collections::Vec<'b, Inst>,
    /// The phis that a debugger needs: the web in which each arrives, and the site that reads that.
    pub watched: bumpalo::collections::Vec<'b, (WebId, SiteId, Value)>,
    /// What is left for work that is optional and could grow faster than the function.
    pub budget: isize,
}

impl<'b> Problem<'b> {
    #[inline]
    pub fn allowed(&self, site: SiteId) -> RegSet {
        match self.sites[site].allowed {
            Allowed::Class(class) => self.file.usable(class),
            Allowed::Narrowed(place) => self.narrowed[place as usize],
        }
    }

    /// A piece with no register yet.
    pub fn new_piece(&mut self, web: WebId, segments: &'b [Segment], sites: &'b [SiteId], regions_left: u8) -> PieceId {
        /// Keeps a short piece from outweighing everything however rarely it runs.
        const POINTS_BIAS: f32 = 16.0;
        let Web { class, recipe, load_length, has_short_load, is_split, .. } = self.webs[web];
        let mut allowed = self.file.usable(class);
        let (mut saving, mut high_cost, mut has_partners, mut may_fold) = (0.0, 0.0, false, true);
        let (mut has_groups, mut wants_register) = (false, false);
        for &site in sites {
            allowed = allowed & self.allowed(site);
            let site = &mut self.sites[site];
            site.piece = Some(PieceId::new(self.pieces.len()));
            has_groups |= site.group.is_some();
            saving += site.cost;
            high_cost += site.high_cost;
            has_partners |= site.partners[0] != Partner::None;
            wants_register |= matches!(site.partners[0], Partner::Reg(_));
            may_fold &= site.may_fold;
        }
        let points: usize = segments.iter().map(|segment| segment.points()).sum();
        let is_minimal = points <= 2 && segments[0].start.step() == (segments[segments.len() - 1].end.index() - 1) / 2;
        let discount = if recipe.is_some() { 0.5 * load_length } else { 1.0 };
        // What suits only one register cannot make do with another, as its rivals can.
        let urgency = if allowed.len() == 1 { 8.0 } else { 1.0 };
        let weight = if is_minimal && !may_fold {
            f32::INFINITY
        } else {
            urgency * discount * saving / (points as f32 + POINTS_BIAS)
        };
        if has_short_load && (is_split || recipe.is_some()) {
            high_cost += self.prices.high_register(1);
        }
        let (points, reg, is_deferred) = (points as u32, None, false);
        self.pieces.push(Piece {
            allowed,
            web,
            segments,
            sites,
            points,
            weight,
            high_cost,
            has_partners,
            wants_register,
            has_groups,
            is_queued: false,
            reg,
            regions_left,
            is_deferred,
        })
    }

    #[inline]
    pub fn give(&mut self, id: PieceId, reg: PhysReg) {
        let (piece, units) = (&mut self.pieces[id], self.file.units(reg));
        piece.reg = Some(reg);
        piece.segments.iter().for_each(|&segment| self.occupancy.take(units, segment, id));
        piece.sites.iter().for_each(|&site| self.sites[site].reg = Some(reg));
        self.used |= units;
    }

    #[inline]
    pub fn take_back(&mut self, id: PieceId) -> Option<PhysReg> {
        let piece = &mut self.pieces[id];
        let reg = piece.reg.take()?;
        piece.segments.iter().for_each(|&segment| self.occupancy.release(self.file.units(reg), segment));
        piece.sites.iter().for_each(|&site| self.sites[site].reg = None);
        Some(reg)
    }

    /// The registers that a piece may have, in the order to try them.
    #[inline]
    pub fn candidates(&self, piece: &Piece) -> impl Iterator<Item = PhysReg> + use<> {
        let allowed = piece.allowed;
        self.rules.class(self.webs[piece.web].class).order.iter().copied().filter(move |&reg| allowed.contains(reg))
    }

    /// The units that are busy somewhere in a piece, of those that its class has.
    #[inline]
    pub fn busy_in(&self, piece: &Piece) -> UnitSet {
        self.occupancy.busy.among(self.file.usable_units(self.webs[piece.web].class), piece.segments)
    }

    /// Calls `visit` with what holds `reg` where a piece is live, repeats included, and returns true. It stops, and
    /// returns false, when `visit` does or when the register is fixed there.
    #[inline]
    pub fn all_rivals(&self, piece: &Piece, reg: PhysReg, mut visit: impl FnMut(PieceId) -> bool) -> bool {
        for unit in self.file.units(reg).indices() {
            for mut rest in piece.segments.iter().copied() {
                while let Some(point) = self.occupancy.busy.first(UnitSet::only(unit), rest) {
                    if self.occupancy.fixed.at(point).overlaps(UnitSet::only(unit)) {
                        return false;
                    }
                    let rival = self.occupancy.holder(unit, point);
                    if !visit(rival) {
                        return false;
                    }
                    rest.start = Segment::find(self.pieces[rival].segments, point).map_or(rest.end, |held| held.end);
                }
            }
        }
        true
    }

    /// Spends from the budget, and returns whether any was left.
    #[inline]
    pub fn afford(&mut self, work: usize) -> bool {
        self.budget -= work as isize;
        self.budget > 0
    }
}
