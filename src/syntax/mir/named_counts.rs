//! A wait's counts as LLVM 23 names them in MIR, such as `.Vmcnt_0_Lgkmcnt_1`.

use itertools::Itertools;

use crate::ir::Synthetic;
use crate::isa::{Counter, Depctr, DepctrField, Target, Wait, WaitForm};

const NO_WAIT: &str = "AllOff";

/// Each list is in the order of printing.
const ALU_FIELDS: [(&str, DepctrField); 7] = [
    ("VaVdst", DepctrField::VaVdst),
    ("VaSdst", DepctrField::VaSdst),
    ("VaSsrc", DepctrField::VaSsrc),
    ("HoldCnt", DepctrField::HoldCnt),
    ("VmVsrc", DepctrField::VmVsrc),
    ("VaVcc", DepctrField::VaVcc),
    ("SaSdst", DepctrField::SaSdst),
];

fn counters(form: WaitForm) -> &'static [(&'static str, Counter)] {
    use Counter::{Ds, Export, Load};
    match form {
        WaitForm::Packed => &[("Vmcnt", Load), ("Expcnt", Export), ("Lgkmcnt", Ds)],
        WaitForm::WithDs(Load) => &[("Loadcnt", Load), ("Dscnt", Ds)],
        _ => &[],
    }
}

/// `None` for an instruction that LLVM 23 writes as LLVM 22 does.
pub(crate) fn spell(synthetic: Synthetic, target: &Target) -> Option<String> {
    let Synthetic::Wait(form, constant) = synthetic else { return None };
    let counts = if form == WaitForm::Depctr {
        let waits = Depctr::from_bits(constant).waits(target).collect_vec();
        let count = |field| Some(waits.iter().find(|(it, _)| *it == field)?.1);
        ALU_FIELDS.iter().map(|(name, field)| (*name, count(*field))).collect_vec()
    } else {
        let wait = form.decode(constant, target).effective(target);
        counters(form).iter().map(|(name, counter)| (*name, wait.get(*counter))).collect_vec()
    };
    let named = counts.iter().filter_map(|(name, count)| Some(format!("{name}_{}", (*count)?)));
    let operand = named.pad_using(1, |_| NO_WAIT.into()).join("_");
    (!counts.is_empty()).then(|| format!("{} .{operand}", synthetic.opcode(target).name))
}

/// The constant that `text` stands for in a wait of this form.
pub(crate) fn constant(text: &str, form: WaitForm, target: &Target) -> Result<u32, String> {
    let (mut wait, mut depctr) = (Wait::default(), Depctr::none(target));
    let words = text.trim_start_matches('.').split('_').filter(|word| *word != NO_WAIT);
    for pair in words.collect_vec().chunks(2) {
        let (name, number) = (pair[0], pair.get(1).and_then(|it| it.parse::<u32>().ok()));
        let count = |limit: u32| {
            let count = number.filter(|count| *count <= limit);
            count.ok_or_else(|| format!("expected a count from 0 to {limit} after `{name}_`"))
        };
        let field = ALU_FIELDS.iter().find(|it| it.0 == name && form == WaitForm::Depctr);
        match (field, counters(form).iter().find(|it| it.0 == name)) {
            (Some(&(_, field)), _) => depctr = depctr.with(field, count(field.limit())?),
            (_, Some(&(_, counter))) => wait.tighten(counter, count(counter.limit(target))?),
            _ => return Err(format!("this wait has no counter called `{name}`")),
        }
    }
    Ok(if form == WaitForm::Depctr { depctr.bits() } else { form.encode(wait, target) })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each pair is what LLVM 23 reads and prints.
    #[test]
    fn names_and_constants_go_both_ways() {
        for (processor, form, bits, text) in [
            ("gfx942", WaitForm::Packed, 113, ".Vmcnt_1_Lgkmcnt_0"),
            ("gfx942", WaitForm::Packed, 53119, ".AllOff"),
            ("gfx1200", WaitForm::WithDs(Counter::Load), 513, ".Loadcnt_2_Dscnt_1"),
            ("gfx1200", WaitForm::Depctr, 3998, ".VaVdst_0_SaSdst_0"),
        ] {
            let target = Target::parse(processor).unwrap();
            assert_eq!(constant(text, form, &target), Ok(bits));
            let spelt = spell(Synthetic::Wait(form, bits), &target).unwrap();
            assert_eq!(spelt.split_once(' ').unwrap().1, text);
        }
    }

    #[test]
    fn a_wrong_name_or_count_is_refused() {
        let target = Target::parse("gfx942").unwrap();
        for text in [".Dscnt_0", ".Lgkmcnt_16", ".Vmcnt", ".Vmcnt_x", "."] {
            assert!(constant(text, WaitForm::Packed, &target).is_err(), "{text}");
        }
    }
}
