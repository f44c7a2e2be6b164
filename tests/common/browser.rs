//! Opens a page in Chromium, with a script that uses it as a reader does.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use super::Folder;

impl Folder {
    /// Asserts that the `drive` function of `script` ends without an error. It can use what `browser.js` defines.
    #[track_caller]
    pub fn browse(&self, page: &str, script: &str) {
        let Some(chromium) = wavesim_testkit::tool("chromium") else { return };
        let (page, helpers) = (String::from_utf8(self.read(page)).unwrap(), include_str!("browser.js"));
        std::fs::write(self.path("driven.html"), format!("{page}<script>{helpers}{script}</script>")).unwrap();
        let profile = tempfile::tempdir().unwrap();
        let mut browser = Command::new(chromium)
            .args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"])
            .args(["--host-resolver-rules=MAP * ~NOTFOUND", "--enable-logging=stderr", "--window-size=1600,1000"])
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .arg(self.path("driven.html"))
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // The first line on the page's console is the outcome, or an error in a script.
        let mut log = BufReader::new(browser.stderr.take().unwrap()).lines().map_while(Result::ok);
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(log.find(|line| line.contains(":CONSOLE"))));
        let outcome = receiver.recv_timeout(Duration::from_secs(180));
        browser.kill().unwrap();
        browser.wait().unwrap();
        assert!(matches!(&outcome, Ok(Some(line)) if line.contains("all checks passed")), "{outcome:?}");
    }
}
