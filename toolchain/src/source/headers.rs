//! The headers that stand in for ROCm. They are part of the program, and are written out for each compilation.

use std::io;

use tempfile::TempDir;

const FILES: [(&str, &str); 9] = [
    ("wavesim/common.h", include_str!("../../include/wavesim/common.h")),
    ("wavesim/maths.h", include_str!("../../include/wavesim/maths.h")),
    ("wavesim/hip.h", include_str!("../../include/wavesim/hip.h")),
    ("wavesim/opencl.h", include_str!("../../include/wavesim/opencl.h")),
    ("hip/hip_runtime.h", include_str!("../../include/hip/hip_runtime.h")),
    ("hip/hip_fp16.h", include_str!("../../include/hip/hip_fp16.h")),
    ("hip/hip_runtime_api.h", "#include <hip/hip_runtime.h>\n"),
    ("hip/hip_bf16.h", "#include <hip/hip_fp16.h>\n"),
    ("hip/hip_bfloat16.h", "#include <hip/hip_fp16.h>\n"),
];

/// A folder with the headers, which is removed when it is dropped.
pub(super) fn unpack() -> io::Result<TempDir> {
    let folder = tempfile::tempdir()?;
    ["wavesim", "hip"].iter().try_for_each(|name| std::fs::create_dir(folder.path().join(name)))?;
    FILES.iter().try_for_each(|(name, text)| std::fs::write(folder.path().join(name), text))?;
    Ok(folder)
}
