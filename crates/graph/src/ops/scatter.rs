//! `scatter`: the stamps around a point, and the mean that they fade to from afar.

use super::basic::pair_fields;
use super::library;
use super::loops::{advance, call_back, carried, numeric, run_loop};
use crate::lower::{Arguments, Fault, Item, Lowering, Outcome};
use matgraph_ir::fields::{PatternMoments, fade_pattern};
use matgraph_ir::{Axis, Prim, Scope, ScopeKind, Value};

/// A stamp reaches at most one cell from its centre, so these cells can cover a point.
const NEIGHBOURS: u32 = 9;
/// The points of a stamp that its mean is taken from: once while loading, or else in the shader.
const PROBES: [u32; 2] = [256, 32];
/// What `_tally` gathers for each field of a stamp.
const TALLIES: [&str; 8] =
    ["shown", "height", "height_squared", "value", "value_squared", "product", "low", "high"];

pub(super) fn scatter(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let mut scatter = Scatter { lowering, arguments, adds: arguments.option("combine") == Some(1) };
    let centre = Item::from(scatter.lowering.builder.floats(&[0.0; 2]));
    let is_record = matches!(scatter.stamp(centre, Item::number(0.5))?, Item::Record(_));
    let result = if is_record && !scatter.adds { scatter.highest() } else { scatter.combined() }?;
    scatter.faded(&result)
}

struct Scatter<'a, 'b, 'c> {
    lowering: &'a mut Lowering<'b>,
    arguments: &'a Arguments<'c>,
    adds: bool,
}

impl Scatter<'_, '_, '_> {
    /// The sum or the maximum of all stamps.
    fn combined(&mut self) -> Outcome<Item> {
        let adds = self.adds;
        self.each(self.count(), |this, scope, index| {
            let (site, unmoved) = (this.site(index), this.lowering.builder.float(0.0));
            let (stamp, covers) = this.stamp_at(&site, unmoved)?;
            let nothing = this.nothing(&stamp);
            let so_far = carried(this.lowering, scope, &nothing);
            let next = this.pair(&so_far, &stamp, |lowering, old, new| {
                let b = &mut lowering.builder;
                let both = if adds { b.add(old, new) } else { b.max(old, new) };
                b.select(covers, both, old)
            })?;
            advance(this.lowering, &so_far, &next).map(|()| so_far)
        })
    }

    /// The record with the greatest `height`. The search keeps only an index, so it needs no
    /// derivatives, and the other fields are computed for the winner alone.
    ///
    /// Stamps may end in cliffs, which no derivative sees coming. So two more points of the pixel
    /// are searched as well, and a different winner there is drawn as a border.
    fn highest(&mut self) -> Outcome<Item> {
        let (p, b) = (self.arguments.value("p"), &mut self.lowering.builder);
        let [across, up] = [0, 1].map(|axis| b.derivative(p, Axis::Screen(axis)));
        let diagonal = b.add(across, up);
        let shifts = [0.0, 1.0 / 3.0, -1.0 / 3.0].map(|part| b.mul(diagonal, part));
        let shifts = shifts.map(|shift| b.hold(shift));
        let found = self.each(self.count(), |this, scope, index| {
            let site = this.site(index.clone());
            let index = this.lowering.floats(&index)?;
            let winners = shifts.iter().map(|&shift| this.winner(scope, &site, index, shift));
            winners.map(|winner| winner.map(Item::from)).collect::<Outcome<_>>().map(Item::List)
        })?;
        let (found, b) = (leaves(&found), &mut self.lowering.builder);
        let [own, ahead, behind] = [0, 1, 2].map(|point| b.hold(found[point]));
        let agree = [ahead, behind].map(|other| b.prim(Prim::Eq, &[own, other]));
        let shares = agree.map(|agrees| b.select(agrees, 0.0, 1.0 / 3.0));
        let share = b.add(shares[0], shares[1]);
        let (beyond, far) =
            (b.select(agree[0], behind, ahead), b.select(agree[0], shifts[2], shifts[1]));
        // A winner of two points is drawn between them; not half way, where a dome is above its mean.
        let lean = b.sub(shares[1], shares[0]);
        let near = b.mul(diagonal, lean);
        let near = b.mul(near, 0.25);
        let [beyond, near, far] = [beyond, near, far].map(|x| b.hold(x));
        let (own, beyond) = (self.chosen(own, near)?, self.chosen(beyond, far)?);
        self.pair(&own, &beyond, |lowering, own, beyond| {
            lowering.builder.border(own, beyond, share)
        })
    }

    /// The carried index of the highest stamp so far at one point; -1 if there is none.
    fn winner(&mut self, scope: Scope, site: &Item, index: Value, shift: Value) -> Outcome<Value> {
        let (stamp, covers) = self.stamp_at(site, shift)?;
        let (height, b) = (self.height(&stamp)?, &mut self.lowering.builder);
        let [top, winner] = [(0.0, "top"), (-1.0, "winner")].map(|(first, name)| {
            let first = b.float(first);
            let carry = b.carry(scope, first);
            b.name(carry, name)
        });
        let is_higher = b.lt(top, height);
        let wins = b.prim(Prim::And, &[covers, is_higher]);
        for (carry, new) in [(top, height), (winner, index)] {
            let next = b.select(wins, new, carry);
            b.set_next(carry, next);
        }
        Ok(winner)
    }

    /// The stamp that a search found.
    fn chosen(&mut self, index: Value, shift: Value) -> Outcome<Item> {
        let site = self.site(index.into());
        let (stamp, _) = self.stamp_at(&site, shift)?;
        let b = &mut self.lowering.builder;
        let is_bare = b.lt(index, 0.0);
        let is_bare = b.hold(is_bare);
        Ok(stamp.map_values("", |value, _| b.select(is_bare, 0.0, value)))
    }

    /// `result`, fading to its mean as stamps fall below a pixel.
    fn faded(&mut self, result: &Item) -> Outcome<Item> {
        let p = self.arguments.value("p");
        let size = self.helper("_stamp_blur", &["size", "size_jitter"], []);
        let size = self.lowering.floats(&size)?;
        let mut moments = self.moments(p, size)?.into_iter();
        let faded = result.map_values("", |x, _| {
            moments.next().map_or(x, |of| fade_pattern(&mut self.lowering.builder, x, p, size, of))
        });
        Ok(faded)
    }

    /// The moments of each field of the result, from the tallies of one stamp.
    fn moments(&mut self, p: Value, size: Value) -> Outcome<Vec<PatternMoments>> {
        let tallies = match self.constant_tallies()? {
            Some(tallies) => tallies,
            None => {
                let b = &mut self.lowering.builder;
                let (footprint, least) = (b.footprint(p), b.mul(size, 0.04));
                let fades = b.lt(least, footprint);
                let guard = b.open(ScopeKind::Guard(fades));
                let (tallies, b) = (self.tallies(PROBES[1]), &mut self.lowering.builder);
                let merged = |&tally: &Value| {
                    let (tally, none) = (b.hold(tally), b.float(0.0));
                    b.merge(guard, tally, none)
                };
                let tallies = tallies.map(|tallies| tallies.iter().map(merged).collect());
                b.close(guard);
                tallies?
            }
        };
        let settings = ["size", "size_jitter", "jitter", "density", "layers", "combine"];
        let moments = tallies.chunks(TALLIES.len()).map(|field| {
            let found = leaves(&self.helper("_scatter_moments", &settings, [tally(field)]));
            let &[mean, deviation, slope] = &found[..] else { return Err(Fault::reported()) };
            Ok(PatternMoments { mean, deviation, slope })
        });
        moments.collect()
    }

    fn constant_tallies(&mut self) -> Outcome<Option<Vec<Value>>> {
        if self.arguments.get("with").is_some_and(|with| !with.is_constant(&self.lowering.builder))
        {
            return Ok(None);
        }
        let outer = std::mem::replace(&mut self.lowering.builder.scope, Scope::ROOT);
        let tallies = self.tallies(PROBES[0]);
        self.lowering.builder.scope = outer;
        Ok(self.lowering.builder.precompute(&tallies?))
    }

    /// The [`TALLIES`] of each field in turn, over `count` points of the unit disc.
    fn tallies(&mut self, count: u32) -> Outcome<Vec<Value>> {
        let all = self.each(count, |this, scope, index| {
            let count = Item::number(count.into());
            let probe = this.helper("_stamp_probe", &[], [index, count.clone()]);
            let stamp = this.stamp(field(&probe, "local"), field(&probe, "id"))?;
            let by_height = !this.adds && matches!(stamp, Item::Record(_));
            let height = by_height.then(|| this.height(&stamp)).transpose()?;
            let fields = leaves(&stamp).into_iter().map(|value| {
                let (b, height) = (&mut this.lowering.builder, height.unwrap_or(value));
                let none = tally(&[b.zero(b.ty(value)); TALLIES.len()]);
                let so_far = carried(this.lowering, scope, &none);
                let given = [so_far.clone(), value.into(), height.into(), count.clone()];
                let next = this.helper("_tally", &["combine"], given);
                advance(this.lowering, &so_far, &next).map(|()| so_far)
            });
            fields.collect::<Outcome<_>>().map(Item::List)
        })?;
        Ok(leaves(&all))
    }

    fn count(&self) -> u32 {
        NEIGHBOURS * self.arguments.integer("layers").unwrap_or(1)
    }

    fn site(&mut self, index: Item) -> Item {
        let settings =
            ["p", "size", "size_jitter", "angle", "angle_jitter", "jitter", "density", "seed"];
        self.helper("_stamp_site", &settings, [index])
    }

    /// The stamp of a site at `shift` from `p`, and whether it reaches that far.
    fn stamp_at(&mut self, site: &Item, shift: Value) -> Outcome<(Item, Value)> {
        let place = self.helper("_stamp_place", &[], [site.clone(), shift.into()]);
        let covers = self.lowering.bools(&field(&place, "covers"))?;
        let stamp = self.stamp(field(&place, "local"), field(site, "id"))?;
        Ok((stamp, self.lowering.builder.hold(covers)))
    }

    fn stamp(&mut self, local: Item, id: Item) -> Outcome<Item> {
        let stamp = call_back(self.lowering, self.arguments, "stamp", [local, id])?;
        numeric(self.lowering, &stamp).map_err(|fault| fault.argument("stamp"))
    }

    fn height(&mut self, stamp: &Item) -> Outcome<Value> {
        match field(stamp, "height") {
            Item::Poison => Err(Fault::new(
                "a stamp that gives a record needs a `height`, to tell which is on top",
            )
            .hint("add that field, or use `combine=add`")
            .argument("stamp")),
            height => self.lowering.floats_of_width(&height, 1),
        }
    }

    fn nothing(&mut self, like: &Item) -> Item {
        let b = &mut self.lowering.builder;
        like.map_values("", |value, _| b.zero(b.ty(value)))
    }

    /// Calls a helper of the library with these arguments of `scatter`, and then with `more`.
    fn helper<const N: usize>(&mut self, name: &str, settings: &[&str], more: [Item; N]) -> Item {
        let span = self.arguments.span;
        let given = settings.iter().map(|name| self.arguments.item(name).clone()).chain(more);
        let given = given.map(|item| Some((item, span))).collect();
        self.lowering.call(library::helper(name), given, span)
    }

    fn each(
        &mut self,
        count: u32,
        body: impl FnOnce(&mut Scatter, Scope, Item) -> Outcome<Item>,
    ) -> Outcome<Item> {
        let (arguments, adds) = (self.arguments, self.adds);
        run_loop(self.lowering, count, |lowering, scope, index| {
            body(&mut Scatter { lowering, arguments, adds }, scope, index)
        })
    }

    /// Joins two results of the stamp, field by field.
    fn pair(
        &mut self,
        a: &Item,
        b: &Item,
        join: impl Fn(&mut Lowering, Value, Value) -> Value,
    ) -> Outcome<Item> {
        pair_fields(self.lowering, a, b, &|lowering, a, b| {
            let (a, b) = (lowering.floats(a)?, lowering.floats(b)?);
            Ok(join(lowering, a, b).into())
        })
    }
}

fn tally(values: &[Value]) -> Item {
    Item::record(std::array::from_fn::<_, { TALLIES.len() }, _>(|at| (TALLIES[at], values[at])))
}

fn leaves(item: &Item) -> Vec<Value> {
    let mut leaves = Vec::new();
    item.map_values("", |value, _| {
        leaves.push(value);
        value
    });
    leaves
}

/// A field of a record, or poison if it has none.
fn field(record: &Item, name: &str) -> Item {
    let Item::Record(fields) = record else { return Item::Poison };
    fields.iter().find(|(own, _)| own == name).map(|(_, item)| item.clone()).unwrap_or_default()
}
