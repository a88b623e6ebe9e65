//! The machine that this program runs on.

use tinsel_ir::{Error, Result};

use crate::backends;

/// Its triple, if there is a back end for it.
pub(crate) fn triple() -> Result<&'static str> {
    let is_served = cfg!(all(target_os = "linux", target_endian = "little", target_pointer_width = "64"));
    let (triple, feature) = match std::env::consts::ARCH {
        "x86_64" if is_served => ("x86_64-unknown-linux-gnu", "x86_64"),
        "aarch64" if is_served => ("aarch64-unknown-linux-gnu", "aarch64"),
        architecture => {
            return Err(Error::new(format!("there is no back end for {architecture} {}", std::env::consts::OS))
                .note("code runs natively on x86-64 and AArch64 Linux"));
        }
    };
    let is_missing =
        |_| Error::new(format!("the back end for this machine is Tinsel's feature `{feature}`, which is off"));
    backends::find(Some(triple)).map(|_| triple).map_err(is_missing)
}

/// Which of the extensions that the rules ask about its processor has, as in `+a,-b`.
pub(crate) fn features() -> String {
    let detected: &[(&str, bool)] = cfg_select! {
        target_arch = "x86_64" => {
            &[
                ("bmi", is_x86_feature_detected!("bmi1")),
                ("bmi2", is_x86_feature_detected!("bmi2")),
                ("lzcnt", is_x86_feature_detected!("lzcnt")),
                ("sse4.1", is_x86_feature_detected!("sse4.1")),
                ("popcnt", is_x86_feature_detected!("popcnt")),
            ]
        }
        target_arch = "aarch64" => {
            &[
                ("crc", std::arch::is_aarch64_feature_detected!("crc")),
                ("lse", std::arch::is_aarch64_feature_detected!("lse")),
                ("lse2", std::arch::is_aarch64_feature_detected!("lse2")),
            ]
        }
        _ => { &[] }
    };
    let mut list = String::new();
    for &(name, is_there) in detected {
        list.extend([if list.is_empty() { "" } else { "," }, if is_there { "+" } else { "-" }, name]);
    }
    list
}
