//! The answer that is printed when the explorer ends.

use std::sync::Arc;

use super::explorer::Explorer;
use super::scene::{MissingRows, Scene};
use crate::cancel::Cancel;
use crate::summary::Analyzer;
use crate::tui::launch::LastAnswer;

impl Explorer {
    /// The answer must be that of the command printed with it, even if a key has just changed that or froze the files.
    pub fn finish(mut self) -> LastAnswer {
        self.feed.set_frozen(false);
        let earlier = self.scene_of_these_files();
        let build = |analyzer: &Arc<Analyzer>| {
            let choices = self.choices.clone();
            Scene::build(
                self.feed.revision,
                analyzer.clone(),
                choices,
                earlier,
                MissingRows::Follow,
                &Cancel::default(),
            )
        };
        let scene = self.feed.analyzer.as_ref().map(build);
        let named_reader = (!self.choices.reader_follows_files).then_some(self.choices.reader);
        let readers = match &scene {
            Some(scene) => scene.shown_readers(),
            None => Vec::from_iter(named_reader),
        };
        LastAnswer {
            has_default_readers: match &scene {
                Some(scene) => scene.default_readers == readers,
                None => readers.is_empty(),
            },
            readers,
            analysis: scene.map(|scene| scene.analysis),
            settings: self.choices.settings,
            scan: self.scan,
        }
    }
}
