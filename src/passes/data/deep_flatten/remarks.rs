//! Says why a tuple keeps its box: once for each construction and each place, with the first cause.

use super::boxing::{Boxing, Holder, Place, Reason};
use crate::analysis::flow::{Pin, ValueFlow};
use crate::facts;
use crate::ir::*;
use crate::passes::data::remark_on_pin;
use crate::trace::{Editor, Fact, Rule};

pub const USED_WHOLE: Rule = Rule::remark("used-whole", "{tuple} stays boxed: {user} {why}.");
pub const MEETS_BOXED: Rule = Rule::remark(
    "meets-boxed",
    "A {type} made in {function} stays boxed: it can become or meet {tuple}, and {user} {why}.",
);
pub const PLACE_PINNED: Rule = Rule::remark(
    "place-pinned",
    "{container} keeps the {type} of field {index} in a box: it can become or meet {tuple}, and {user} {why}.",
);
pub const FIXED_PLACE: Rule = Rule::remark(
    "fixed-place",
    "A {type} {made or held} in {owner} stays boxed: it can meet those in {container}, whose layout {user} relies on.",
);
pub const TOO_WIDE: Rule = Rule::remark(
    "too-wide",
    "{container} keeps the {type} of field {index} in a box: in line it would make {width}, which is more than `max-width` allows.",
);
pub const NO_ROOM: Rule = Rule::remark(
    "no-room",
    "A {type} {made or held} in {owner} stays boxed: it can meet those in {container}, where `max-width` leaves no room \
     for their fields.",
);

pub fn remark(editor: &mut Editor, flow: &ValueFlow, boxing: &Boxing, holder: Holder, reason: Reason) {
    let module = editor.module();
    let container = |(class, part): Place| -> (Func, Fact) {
        let (home, object) = boxing.shown_by[&(class, part.ctor)];
        (home, part.ctor.map_or(module[home].type_of(object).into(), Fact::from))
    };
    let (ty, how, (home, owner)) = match holder {
        Holder::Value(home, value) => {
            let func = &module[home];
            let is_built = func.definition(value.into()).is_some_and(|made| made.op == Op::Tuple(0));
            if !is_built && !func.is_var(value) {
                return;
            }
            (func[value].ty, "made", (home, home.into()))
        }
        Holder::Place(place @ (class, part)) => {
            (flow.classes[flow.classes[class].parts[&part]].ty, "held", container(place))
        }
    };
    match reason {
        Reason::Use { func, tuple, user, why } => match holder {
            _ if holder == Holder::Value(func, tuple) => {
                editor.focus(func).note(&USED_WHOLE, facts![tuple, user, why])
            }
            Holder::Value(..) => editor.focus(func).note(&MEETS_BOXED, facts![ty, owner, tuple, user, why]),
            Holder::Place((_, part)) => {
                editor.focus(func).note(&PLACE_PINNED, facts![owner, ty, part.index, tuple, user, why])
            }
        },
        Reason::Outside(place, pin) if holder == Holder::Place(place) => {
            remark_on_pin(editor, owner, pin, home)
        }
        Reason::Outside(place, pin) => {
            let (func, user): (_, Fact) = match pin {
                Pin::Exception => return,
                Pin::Public(public) => (home, public.into()),
                Pin::Used(func, inst) => (func, inst.into()),
            };
            let facts = facts![ty, how, owner, container(place).1, user];
            editor.focus(func).note(&FIXED_PLACE, facts);
        }
        Reason::Width(place, width) if holder == Holder::Place(place) => {
            editor
                .focus(home)
                .note(&TOO_WIDE, facts![owner, ty, place.1.index, Fact::Count(width, &"field")]);
        }
        Reason::Width(place, _) => {
            let facts = facts![ty, how, owner, container(place).1];
            editor.focus(home).note(&NO_ROOM, facts);
        }
    }
}
