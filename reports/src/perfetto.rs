//! Timelines in the Trace Event format, which Perfetto opens.

use serde_json::{Value, json};
use wavesim_workloads::sweep::Detail;

/// Each side becomes a process, and each wave a thread. Memory accesses overlap, so they become asynchronous events.
///
/// The format's microsecond stands for a cycle. True times would be fractions, which a viewer rounds into overlaps.
pub fn timeline(detail: &Detail) -> Option<String> {
    detail.sides.iter().find(|side| !side.waves.is_empty())?;
    let mut events = Vec::new();
    let mut add = |event: Value| events.push(event.to_string());
    for (pid, side) in (1..).zip(&detail.sides) {
        let role = if detail.sides.len() == 1 { "" } else { ["before: ", "after: "][pid - 1] };
        add(json!({"ph": "M", "pid": pid, "name": "process_name", "args": {"name": format!("{role}{}", side.label)}}));
        for (tid, wave) in (pid * 1000..).zip(&side.waves) {
            let name = format!("wave {}", wave.index);
            add(json!({"ph": "M", "pid": pid, "tid": tid, "name": "thread_name", "args": {"name": name}}));
            for span in &wave.spans {
                let (line, cycles) = (&side.lines[span.at], span.end - span.start);
                add(json!({
                    "ph": "X", "pid": pid, "tid": tid, "ts": span.start, "dur": cycles,
                    "name": span.cause.as_deref().unwrap_or("issue"),
                    "args": {"instruction": line.text, "line": line.number, "cycles": cycles},
                }));
            }
            for (index, access) in wave.accesses.iter().enumerate() {
                for (phase, cycle) in [("b", access.start), ("e", access.end)] {
                    add(json!({
                        "ph": phase, "pid": pid, "tid": tid, "ts": cycle, "cat": "memory",
                        "id2": {"local": format!("{:#x}", tid << 20 | index)}, "name": format!("{name} in flight"),
                        "args": {"instruction": side.lines[access.at].text, "level": access.level},
                    }));
                }
            }
        }
    }
    let about = json!({"time": "1 µs stands for 1 cycle", "clock_mhz": detail.clock_mhz});
    Some(format!("{{\"otherData\":{about},\"traceEvents\":[\n{}\n]}}\n", events.join(",\n")))
}
