//! One currency for time and size: 1 is an instruction that runs once for each call of the function.

use tinsel_selector::mir::Function;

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
    pub fn instruction(self, frequency: f32) -> f32 {
        self.time * frequency + self.size
    }

    /// An operand in a register that short encodings cannot name.
    pub fn high_register(self) -> f32 {
        self.size * tune("HIGH", 0.5)
    }

    /// A result in another register than the input that a short encoding ties it to.
    pub fn three_addresses(self) -> f32 {
        self.size * tune("TWO", 0.4)
    }

    /// Having to save registers at all.
    pub fn first_save(self) -> f32 {
        self.instruction(1.0)
    }

    /// Saving one more.
    pub fn further_save(self) -> f32 {
        self.size * tune("SAVE", 0.3)
    }
}
