//! What compilers make of correct kernels draws neither an error nor a warning.

use wavesim_corpus::Case;
use wavesim_sim::check::{CheckOptions, Finding, Rule, Severity, check_static};
use wavesim_sim::simulate;

/// LLVM leaves partial forwarding into the two halves of one operand uncured, and that warning is meant.
fn is_alarm(finding: &Finding) -> bool {
    finding.is_error() || (finding.severity == Severity::Warning && finding.rule != Rule::PartialForwarding)
}

fn alarms(case: &Case) -> Vec<String> {
    let checks = CheckOptions { global_races: true, real_inputs: true, ..CheckOptions::default() };
    let options = wavesim_sim::SimOptions { checks: Some(checks.clone()), ..Default::default() };
    let mut alarms = Vec::new();
    for build in case.builds() {
        let Some(program) = case.program(build) else { continue };
        let outcome = simulate(&program, &case.launch(), &options);
        assert_eq!(outcome.execution.fault, None, "{} {build}", case.name());
        let findings = outcome.findings.into_iter().chain(check_static(&program, &checks));
        alarms.extend(findings.filter(is_alarm).map(|finding| {
            let line = program.code[finding.at].line.unwrap_or(0);
            format!("{} {build}, line {line}: {} {:?}", case.name(), finding.severity, finding.breach)
        }));
    }
    alarms
}

#[test]
fn the_corpus_is_clean() {
    let alarms: Vec<_> = wavesim_corpus::cases().iter().flat_map(alarms).collect();
    assert!(alarms.is_empty(), "{}", alarms.join("\n"));
}
