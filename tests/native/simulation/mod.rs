//! Agents and their owner at once, with two Writers and a network that loses things.
//!
//! Calls are interleaved at every trip to the database. `SEED=n cargo test simulation` replays one run.

mod crowd;
mod invariants;

use std::ops::Range;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use fastrand::Rng;
use futures::FutureExt;
use futures::future::LocalBoxFuture;

use crate::support::*;
use crowd::{Call, Crowd};

const CALLS_PER_RUN: usize = 30;
const MOST_AT_ONCE: usize = 5;

/// The first run that breaks an invariant, and how.
fn first_failure(seeds: Range<u64>, skips_guards: bool) -> Option<String> {
    let mut world = World::new();
    let (crowd, start) = (Crowd::gather(&world), world.now.get());
    world.db.is_slow.set(true);
    world.db.skips_guards.set(skips_guards);
    world.writers_each.set(2);
    for seed in seeds {
        world = world.restart(seed);
        world.now.set(start);
        world.db.connection.execute_batch("SAVEPOINT run").unwrap();
        if let Err(why) = run(&world, &crowd, &mut Rng::with_seed(!seed)) {
            return Some(format!("SEED={seed}: {why}"));
        }
        world.db.connection.execute_batch("ROLLBACK TO run; RELEASE run").unwrap();
    }
    None
}

fn run(world: &Rc<World>, crowd: &Crowd, random: &mut Rng) -> Result<(), String> {
    let mut under_way: Vec<(Call, LocalBoxFuture<Value>)> = Vec::new();
    let start = |call: Call| (call.clone(), call.send(world).boxed_local());
    let (mut made, mut acknowledged, mut checked) = (0, Vec::new(), (0, 0));
    while made < CALLS_PER_RUN || !under_way.is_empty() {
        if made < CALLS_PER_RUN
            && (under_way.is_empty() || (under_way.len() < MOST_AT_ONCE && random.u8(..3) == 0))
        {
            made += 1;
            let call = crowd.next_call(world, random, made);
            // An impatient client, or two processes that were both told of an approval.
            if call.may_be_repeated() && random.u8(..3) == 0 {
                under_way.push(start(call.clone()));
            }
            under_way.push(start(call));
            misbehave(world, random);
        }
        let index = random.usize(..under_way.len());
        if let Poll::Ready(result) = under_way[index].1.poll_unpin(&mut Context::from_waker(Waker::noop())) {
            let (call, _) = under_way.swap_remove(index);
            match result["error"]["code"].as_str() {
                None => acknowledged.push(call),
                Some("internal") if call.may_be_repeated() && random.bool() => under_way.push(start(call)),
                Some(_) => {}
            }
        }
        let state = (world.db.connection.total_changes(), acknowledged.len());
        if std::mem::replace(&mut checked, state) != state {
            invariants::check(world, &acknowledged)?;
        }
    }
    Ok(())
}

fn misbehave(world: &World, random: &mut Rng) {
    match random.u8(..16) {
        fault @ 0..3 => world
            .db
            .faults
            .borrow_mut()
            .push_back([Fault::Dropped, Fault::ReplyLost, Fault::Delayed][usize::from(fault)]),
        3 => world.lost_replies.set(random.u32(1..3)),
        4 => world.evict_writers(),
        5..8 => world.now.update(|now| now + random.i64(0..2 * MINUTE)),
        _ => {}
    }
}

fn assert_sound(seeds: Range<u64>) {
    let replayed = std::env::var("SEED").ok().map(|seed| seed.parse::<u64>().unwrap());
    assert_eq!(first_failure(replayed.map_or(seeds, |seed| seed..seed + 1), false), None);
}

// Two tests, so that two cores share the runs.
#[test]
fn the_first_thousand_runs_keep_every_invariant() {
    assert_sound(0..1000);
}

#[test]
fn the_second_thousand_runs_keep_every_invariant() {
    assert_sound(1000..2000);
}

#[test]
fn without_the_commit_guard_a_run_fails_and_its_seed_replays_it() {
    let failure = first_failure(0..20, true).expect("the simulation did not notice");
    let seed: u64 = between(&failure, "SEED=", ":").parse().unwrap();
    println!("{failure}");
    assert_eq!(first_failure(seed..seed + 1, true), Some(failure));
}
