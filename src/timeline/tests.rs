use itertools::Itertools;

use super::merged::CHECKPOINT_SPACING;
use super::*;
use crate::engine::Settings;
use crate::flow::BlockId;
use crate::isa::Counter;
use crate::load::{self, Options};

fn timeline(code: &str) -> Timeline {
    let options = Options { target: Some("gfx900".into()), ..Options::default() };
    let mut loaded = load::from_bytes("test.s", code.as_bytes(), &options).unwrap();
    Timeline::new(loaded.program.functions.remove(0), Settings::default())
}

/// A loop several checkpoints long, in which each use comes five loads after its own.
fn long_loop() -> Timeline {
    let trip = (0..90).map(|at| {
        let (loaded, used) = (10 + at % 30, 10 + (at + 25) % 30);
        format!("global_load_dword v{loaded}, v[0:1], off\nv_mov_b32 v2, v{used}\n")
    });
    timeline(&format!("top:\n{}s_cbranch_scc1 top\ns_endpgm\n", trip.collect::<String>()))
}

#[test]
fn every_step_of_a_walk_has_the_state_that_running_there_gives() {
    let timeline = long_loop();
    let walk = Walk::new(&timeline, Vec::new());
    assert!(walk.len() > 4 * CHECKPOINT_SPACING);
    let mut running = timeline.merged_before(walk.row(0));
    for step in 0..walk.len() {
        assert_eq!(walk.state_before(&timeline, step), running, "step {step}");
        timeline.advance(&mut running, walk.row(step));
    }
}

#[test]
fn every_row_has_the_merged_state_that_running_from_its_label_gives() {
    let timeline = long_loop();
    for block in timeline.function().block_ids() {
        let mut running = State::new(timeline.analysis().waits.scoreboards.at_entry(block));
        for row in timeline.rows.span(block).map(RowId) {
            assert_eq!(timeline.merged_before(row), running, "{row:?}");
            timeline.advance(&mut running, row);
        }
    }
}

#[test]
fn a_queue_foretells_the_wait_at_which_each_life_ends() {
    let timeline = long_loop();
    let walk = Walk::new(&timeline, Vec::new());
    let history = walk.history(&timeline);
    assert_eq!(history.lives.len(), 180);
    for life in &history.lives {
        assert_eq!(history.retirement(life.counter, life.issued + 1, 0), life.retired, "{life:?}");
    }
}

#[test]
fn while_a_counter_is_out_of_order_only_zero_retires() {
    let timeline = timeline(
        "ds_read_b32 v1, v0\ns_load_dword s2, s[0:1], 0\ns_waitcnt lgkmcnt(1)\ns_waitcnt lgkmcnt(0)\ns_endpgm",
    );
    let walk = Walk::new(&timeline, Vec::new());
    let line = |it: Retirement| timeline.rows[walk.row(it.step)].origin(timeline.draft()).line;
    let history = walk.history(&timeline);
    assert_eq!(history.lives.iter().map(|life| life.retired.map(line)).collect_vec(), [Some(4); 2]);
    let after_load = history.lives[1].issued + 1;
    assert_eq!(history.retirement(Counter::Ds, after_load, 1).map(line), Some(4));
}

#[test]
fn a_store_has_its_place_in_the_queue_although_it_holds_no_register() {
    let timeline =
        timeline("global_load_dword v2, v[0:1], off\nglobal_store_dword v[0:1], v3, off\ns_endpgm");
    let queue = timeline.merged_before(timeline.rows.last(BlockId::ENTRY)).queue(Counter::Load);
    let summary = queue.iter().map(|each| (each.producer.map(|id| id.0), each.registers.len()));
    assert_eq!(summary.collect_vec(), [(Some(0), 1), (Some(1), 0)]);
}

#[test]
fn the_second_round_shows_what_the_back_edge_brought_and_the_wait_that_it_caused() {
    let timeline = timeline(
        "s_waitcnt 0\ntop:\nv_mov_b32 v3, v2\nglobal_load_dword v2, v[0:1], off\ns_cbranch_scc1 top\ns_endpgm",
    );
    let rounds = Rounds::new(&timeline);
    let again = rounds.visits.iter().position(|visit| visit.round == 2).unwrap();
    let arrival = rounds.arrivals(&timeline, again).into_iter().exactly_one().unwrap();
    assert_eq!((arrival.register.to_string(), arrival.from), ("v2".into(), Some(BlockId(1))));
    let amendment = rounds.amendments(&timeline, again).into_iter().exactly_one().unwrap();
    assert_eq!(
        (amendment.before.get(Counter::Load), amendment.after.get(Counter::Load)),
        (None, Some(0))
    );
}
