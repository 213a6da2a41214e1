//! Prepares a large plan's picture in the background, once it is in view.

use super::background::Background;
use super::choices::Reading;
use super::job_queue::{JobQueue, Priority};
use super::pictures::PictureKind;
use super::scene::Scene;
use super::view::{Overlay, View};
use crate::ui::tui::layout::Pane;

#[derive(PartialEq)]
struct WantedPicture {
    kind: PictureKind,
    /// Among the parameters, so that new files cancel the work: a picture is of no use with another plan.
    revision: u64,
    reading: Reading,
}

/// The work has no result of its own. It leaves the picture in the scene.
pub struct Picturing(Background<WantedPicture, ()>);

impl Picturing {
    pub fn new(queue: &JobQueue) -> Self {
        Self(Background::new(queue, Priority::High))
    }

    pub fn advance(&mut self, scene: &Scene, view: &View) {
        self.0.collect();
        let Some(kind) = missing_picture(scene, view) else {
            self.0.stop();
            return;
        };
        let wanted = WantedPicture {
            kind,
            revision: scene.revision,
            reading: scene.choices.reading(),
        };
        let own = scene.clone();
        self.0.want(scene.revision, wanted, move |cancel| {
            if let Some(summary) = own.result().summary() {
                own.pictures.prepare(kind, summary, own.cores(), cancel);
            }
        });
    }
}

fn missing_picture(scene: &Scene, view: &View) -> Option<PictureKind> {
    let kind = if view.shows_timeline() || view.overlay == Some(Overlay::RealTasks) {
        PictureKind::Schedule
    } else if view.shows(Pane::Allocation) {
        PictureKind::Stepping
    } else {
        return None;
    };
    (scene.plan().is_some() && !scene.pictures.has(kind)).then_some(kind)
}
