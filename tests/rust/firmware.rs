//! A program with no standard library, for a board whose C library starts it and prints for it.
#![no_std]

use core::fmt::{self, Write};
use core::hint::black_box;
use core::sync::atomic::{AtomicU32, Ordering};

unsafe extern "C" {
    safe fn putchar(byte: i32) -> i32;
    safe fn exit(status: i32) -> !;
}

struct Console;

impl Write for Console {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| _ = putchar(byte.into()));
        Ok(())
    }
}

#[derive(Debug, Clone, Copy)]
struct Sample {
    time: u64,
    level: f32,
    channel: Option<u8>,
}

static TICKS: AtomicU32 = AtomicU32::new(0);

fn without_interrupts<T>(work: impl FnOnce() -> T) -> (T, u32) {
    let mask: u32;
    unsafe { core::arch::asm!("cpsid i", "mrs {}, primask", out(reg) mask) };
    let result = work();
    unsafe { core::arch::asm!("cpsie i") };
    (result, mask)
}

fn report() -> fmt::Result {
    let mut samples: [Sample; 24] = core::array::from_fn(|index| {
        let tick = TICKS.fetch_add(black_box(0x9e37_79b9), Ordering::SeqCst);
        Sample { time: u64::from(tick) * 1_000_003, level: tick as i16 as f32 / 64.0, channel: (index % 3 > 0).then_some(index as u8) }
    });
    samples.sort_unstable_by(|a, b| a.level.total_cmp(&b.level));
    writeln!(Console, "{:?}", &samples[..3])?;
    let energy = samples.iter().map(|sample| u128::from(sample.time).pow(2)).sum::<u128>();
    let channels = samples.iter().filter_map(|sample| sample.channel).fold(0u8, u8::saturating_add);
    writeln!(Console, "{energy} {:#x} {channels} {:.3}", energy / 7, energy as f64 / 1e30)?;
    writeln!(Console, "{:?}", without_interrupts(|| black_box("-12345").parse::<i16>()))?;
    writeln!(Console, "{:?}", samples[black_box(24)])
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    report().map_or(2, |()| 1)
}

#[panic_handler]
fn panic(panic: &core::panic::PanicInfo) -> ! {
    _ = writeln!(Console, "{}", panic.message());
    exit(0)
}
