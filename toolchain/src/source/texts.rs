//! Finds the text of the files that a program's debug information names.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use wavesim_isa::{Program, SourceFile, decode_text};

/// Code from elsewhere can name any path, and a report shows what is read. So only files of source are.
const EXTENSIONS: [&str; 13] = ["py", "hip", "cl", "cu", "cuh", "c", "cc", "cpp", "cxx", "h", "hpp", "inc", "inl"];
const MOST_BYTES: u64 = 4 << 20;

/// `given` has the paths and texts that are known without reading a file.
pub(crate) fn attach_texts(program: &mut Program, given: &[(String, String)]) {
    let mut files: HashMap<*const SourceFile, [Arc<SourceFile>; 2]> = HashMap::new();
    for origin in program.code.iter_mut().filter_map(|statement| statement.origin.as_mut()) {
        // The original is kept alive too, since its address is the key.
        let [_, with_text] = files.entry(Arc::as_ptr(&origin.file)).or_insert_with(|| {
            let path = origin.file.path();
            let is_same = |name: &str| path == Path::new(&origin.file.folder).join(name) || path == Path::new(name);
            let text =
                given.iter().find(|(name, _)| is_same(name)).map(|(_, text)| text.clone()).or_else(|| read(&path));
            [origin.file.clone(), SourceFile { text, ..SourceFile::clone(&origin.file) }.into()]
        });
        Arc::make_mut(origin).file = with_text.clone();
    }
}

fn read(path: &Path) -> Option<String> {
    let is_source = EXTENSIONS.iter().any(|known| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known)));
    path.metadata().ok().filter(|found| is_source && found.is_file() && found.len() <= MOST_BYTES)?;
    decode_text("", &std::fs::read(path).ok()?).ok()
}
