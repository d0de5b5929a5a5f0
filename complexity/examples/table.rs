//! Compares your counts with the real loops: `cargo run -p complexity --example table`.

use complexity::{fragment_1, fragment_2, fragment_3_from_one, harmonic_loop, max_loop, min_loop};

fn main() {
    println!("Fragment 1: {}", min_loop::growth());
    compare(fragment_1, min_loop::count);
    println!("Fragment 2: {}", max_loop::growth());
    compare(fragment_2, max_loop::count);
    println!("Fragment 3, with i from 1: {}", harmonic_loop::growth());
    compare(fragment_3_from_one, harmonic_loop::count);
    println!(
        "Fragment 3, as printed: {}",
        harmonic_loop::growth_as_printed()
    );
}

fn compare(fragment: fn(u64) -> Option<u128>, count: fn(u64) -> u128) {
    println!("{:>6}{:>12}{:>12}", "n", "the loop", "your count");
    for n in [1, 10, 11, 100, 1000] {
        let measured = fragment(n).expect("these sizes take under a million steps");
        println!("{n:>6}{measured:>12}{:>12}", count(n));
    }
    println!();
}
