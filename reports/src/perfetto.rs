//! Timelines in the Trace Event format, which Perfetto opens.

use serde_json::{Value, json};
use wavesim_workloads::sweep::{Detail, SideDetail, SourceRow, Span};

/// Each side becomes a process, and each wave a thread. Memory accesses overlap, so they become asynchronous events.
/// Where the source is known, each wave has a second thread with the lines that its time is charged to.
///
/// The format's microsecond stands for a cycle. True times would be fractions, which a viewer rounds into overlaps.
pub fn timeline(detail: &Detail) -> Option<String> {
    detail.sides.iter().find(|side| !side.waves.is_empty())?;
    let mut events = Vec::new();
    let mut add = |event: Value| events.push(event.to_string());
    for (pid, side) in (1..).zip(&detail.sides) {
        let role = if detail.sides.len() == 1 { "" } else { ["before: ", "after: "][pid - 1] };
        add(json!({"ph": "M", "pid": pid, "name": "process_name", "args": {"name": format!("{role}{}", side.label)}}));
        let rows = side.source_of_statements();
        let source = |at: usize| rows[at].map(|row| place(&side.source[row]));
        for (tid, wave) in (pid * 1000..).step_by(2).zip(&side.waves) {
            let name = format!("wave {}", wave.index);
            add(json!({"ph": "M", "pid": pid, "tid": tid, "name": "thread_name", "args": {"name": name}}));
            for span in &wave.spans {
                let (line, cycles) = (&side.lines[span.at], span.end - span.start);
                add(json!({
                    "ph": "X", "pid": pid, "tid": tid, "ts": span.start, "dur": cycles,
                    "name": span.cause.as_deref().unwrap_or("issue"),
                    "args": {"instruction": line.text, "line": line.number, "source": source(span.at), "cycles": cycles},
                }));
            }
            for (index, access) in wave.accesses.iter().enumerate() {
                for (phase, cycle) in [("b", access.start), ("e", access.end)] {
                    add(json!({
                        "ph": phase, "pid": pid, "tid": tid, "ts": cycle, "cat": "memory",
                        "id2": {"local": format!("{:#x}", tid << 20 | index)}, "name": format!("{name} in flight"),
                        "args": {"instruction": side.lines[access.at].text, "source": source(access.at), "level": access.level},
                    }));
                }
            }
            if side.source.is_empty() {
                continue;
            }
            add(
                json!({"ph": "M", "pid": pid, "tid": tid + 1, "name": "thread_name", "args": {"name": format!("{name}, by source line")}}),
            );
            for spans in wave.spans.chunk_by(|a, b| rows[charged(side, a)] == rows[charged(side, b)]) {
                let (start, end) = (spans[0].start, spans[spans.len() - 1].end);
                let Some(row) = rows[charged(side, &spans[0])].map(|row| &side.source[row]) else { continue };
                add(json!({
                    "ph": "X", "pid": pid, "tid": tid + 1, "ts": start, "dur": end - start, "name": place(row),
                    "args": {"text": row.text.trim(), "instructions in all waves": row.instructions, "stall cycles in all waves": row.stall_cycles()},
                }));
            }
        }
    }
    let about = json!({"time": "1 µs stands for 1 cycle", "clock_mhz": detail.clock_mhz});
    Some(format!("{{\"otherData\":{about},\"traceEvents\":[\n{}\n]}}\n", events.join(",\n")))
}

fn place(row: &SourceRow) -> String {
    format!("{}:{}", row.file, row.number)
}

/// The statement that a span is charged to. For a wait, that is the access which it mostly waits for.
fn charged(side: &SideDetail, span: &Span) -> usize {
    let waited = side.lines[span.at].waited_for.first().filter(|_| span.cause.is_some());
    waited.map_or(span.at, |&(access, _)| access)
}
