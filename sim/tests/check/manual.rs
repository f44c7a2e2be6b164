use wavesim_sim::check::Rule;

use crate::example::check;

#[test]
fn every_rule_has_an_entry_whose_example_breaks_it() {
    let manual = include_str!("../../../docs/rules.md");
    for rule in Rule::ALL {
        let entry = manual.split_once(&format!("\n### `{rule}`\n")).unwrap_or_else(|| panic!("no entry for {rule}")).1;
        let entry = entry.split("\n#").next().unwrap();
        let example = entry.split_once("```asm\n").and_then(|(_, rest)| rest.split_once("```")).unwrap().0;
        assert!(example.contains(&format!(": {rule}")), "the example of {rule} does not break it");
        assert!(entry.contains("Source: "), "the entry of {rule} has no source");
        check(example);
    }
}
