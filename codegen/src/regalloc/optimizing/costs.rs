//! One currency for time and size: 1 is an instruction that runs once for each call of the function.

use tinsel_selector::mir::Function;

#[inline]
pub fn tune(name: &str, default: f32) -> f32 {
    use std::sync::OnceLock;
    static ALL: OnceLock<Vec<(String, f32)>> = OnceLock::new();
    let all = ALL.get_or_init(|| {
        std::env::vars().filter_map(|(k, v)| Some((k.strip_prefix("RA_")?.to_owned(), v.parse().ok()?))).collect()
    });
    all.iter().find(|e| e.0 == name).map_or(default, |e| e.1)
}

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
            Prices { time: 1.0, size: tune("SIZE", 0.05) }
        }
    }

    /// One more instruction in a block.
    #[inline]
    pub fn instruction(self, frequency: f32) -> f32 {
        self.time * frequency + self.size
    }

    /// One of an instruction's registers being one that short encodings cannot name. Any of the others may be too.
    #[inline]
    pub fn high_register(self, registers: usize) -> f32 {
        self.size
            * if registers < 2 {
                tune("HIGH1", 1.0)
            } else if registers == 2 {
                tune("HIGH2", 0.7)
            } else {
                tune("HIGH3", 0.5)
            }
    }

    /// A result in another register than the input that a short encoding ties it to.
    #[inline]
    pub fn three_addresses(self, is_only_way: bool) -> f32 {
        self.size * if is_only_way { tune("TWO", 0.7) } else { tune("TWO2", 0.25) }
    }

    /// Keeping a low register from all else for one point, where there are too few.
    #[inline]
    pub fn low_rent(self) -> f32 {
        self.size * tune("LOWRENT", 0.0)
    }

    /// Having to save registers at all.
    #[inline]
    pub fn first_save(self) -> f32 {
        self.instruction(1.0)
    }

    /// Saving one more.
    #[inline]
    pub fn further_save(self) -> f32 {
        self.size * tune("SAVE", 0.3)
    }
}
