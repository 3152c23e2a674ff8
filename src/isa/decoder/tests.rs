use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::isa::Mnemonic;

fn decoded(processor: &str, words: &[u32]) -> Option<(usize, String)> {
    let code = words.iter().flat_map(|word| word.to_le_bytes()).collect_vec();
    let (decoder, mut text) = (Decoder::of(&Target::parse(processor).unwrap()), String::new());
    decoder.decode(&code, &mut text).map(|size| (size, text))
}

#[test]
fn every_node_leads_only_to_earlier_ones() {
    let count = (0..GRAPH.pages.len()).map(|page| GRAPH.unpack(page).len() as u32).sum();
    for number in 0..count {
        match GRAPH.node(number) {
            Node::Pick { cases, .. } => {
                assert!(cases[0].0 == 0 && cases.is_sorted(), "{number}");
                assert!(cases.iter().all(|(_, child)| *child < number), "{number}");
            }
            Node::Row { bytes, children } => {
                assert!(bytes % 4 == 0 && usize::from(*bytes) <= LONGEST, "{number}");
                assert!(children.iter().all(|child| *child < number), "{number}");
            }
            Node::Text { .. } | Node::Invalid => {}
        }
    }
}

#[test]
fn every_processor_has_a_graph() {
    for target in Target::all() {
        let name = target.processor.name;
        assert_eq!(decoded(name, &[0xbf80_0003]), Some((4, "s_nop 3".into())), "{name}");
    }
}

#[test]
fn an_instruction_that_is_cut_short_is_none() {
    let with_literal = [0x7e02_02ff, 0x1234_5678];
    assert_eq!(decoded("gfx900", &with_literal), Some((8, "v_mov_b32_e32 v1, 0x12345678".into())));
    assert_eq!(decoded("gfx900", &with_literal[..1]), None);
    assert_eq!(decoded("gfx900", &[]), None);
}

#[test]
fn a_long_cmpx_may_have_anything_in_its_unused_field() {
    for unused in [0, 1, 0x7e] {
        let text = decoded("gfx1030", &[0xd4f1_0000 | unused, 0x0002_230f]).unwrap().1;
        assert_eq!(text, "v_cmpx_lt_u64_e64 v[15:16], v[17:18]");
    }
}

#[test]
fn the_first_generations_have_their_own_addresses_and_registers() {
    let text = |words: &[u32]| decoded("gfx700", words).unwrap().1;
    assert_eq!(text(&[0xc000_82ff, 0x1234]), "s_load_dword s1, s[2:3], 0x1234");
    assert_eq!(text(&[0xc000_8384]), "s_load_dword s1, s[2:3], 0x84");
    assert_eq!(text(&[0xe030_8000, 0x8001_0102]), "buffer_load_dword v1, v[2:3], s[4:7], 0 addr64");
    assert_eq!(text(&[0xbee7_0368]), "s_mov_b32 s103, flat_scratch_lo");
    assert_eq!(decoded("gfx600", &[0xbee7_0368]), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), ..<_>::default() })]

    #[test]
    fn any_bytes_are_nothing_or_a_known_mnemonic(
        processor in any::<prop::sample::Index>(),
        (first, one, other) in any::<(u32, [u32; 5], [u32; 5])>(),
    ) {
        let target = Target::all().nth(processor.index(Target::all().count())).unwrap();
        let words = [first].into_iter().chain(one.iter().zip(other).map(|(a, b)| a & b));
        if let Some((size, text)) = decoded(target.processor.name, &words.collect_vec()) {
            prop_assert!((4..=LONGEST).contains(&size));
            prop_assert!(text.split(' ').next().and_then(Mnemonic::named).is_some(), "{text}");
        }
    }
}
