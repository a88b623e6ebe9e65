//! One currency for time and size: 1 is an instruction that runs once for each call of the function.

use tinsel_ir::analysis::Frequencies;
use tinsel_ir::mir::Function;

#[derive(Clone, Copy)]
pub(super) struct Prices {
    /// Of running an instruction.
    time: f32,
    /// Of a short instruction's bytes.
    size: f32,
}

impl Prices {
    pub fn of(function: &Function) -> Prices {
        if function.attributes.optimize_size || function.attributes.minimize_size {
            Prices { time: 0.02, size: 1.0 }
        } else {
            Prices { time: 1.0, size: 0.05 }
        }
    }

    /// One more instruction in a block.
    #[inline]
    pub fn instruction(self, frequency: f32) -> f32 {
        self.time * frequency + self.size
    }

    /// An instruction that costs less is not worth a search.
    #[inline]
    pub fn cold(self) -> f32 {
        if self.size > self.time { 0.0 } else { self.instruction(Frequencies::COLD) }
    }

    /// One of an instruction's registers being one that short encodings cannot name. Any of the others may be too.
    #[inline]
    pub fn high_register(self, registers: usize) -> f32 {
        self.size * [1.0, 1.0, 0.7, 0.5][registers.min(3)]
    }

    /// A result in another register than the input that a short encoding ties it to.
    #[inline]
    pub fn three_addresses(self, is_only_way: bool) -> f32 {
        self.size * if is_only_way { 0.7 } else { 0.25 }
    }

    /// Having to save registers at all.
    #[inline]
    pub fn first_save(self) -> f32 {
        self.instruction(1.0)
    }

    /// Saving one more.
    #[inline]
    pub fn further_save(self) -> f32 {
        self.size * 0.3
    }
}
