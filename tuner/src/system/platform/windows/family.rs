//! A program and all that it starts: a job object, which none of them can leave.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::{Command, ExitStatus};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use ::windows::Win32::Foundation::{FILETIME, HANDLE};
use ::windows::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use ::windows::Win32::System::Threading::{CREATE_NO_WINDOW, GetCurrentProcess, GetProcessTimes};
use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject};

use super::Pipes;
use crate::system::lock;
use crate::system::platform::{Reach, all_piped};

/// A kill only begins the end, and until that is over the program's files cannot be removed.
const DYING: Duration = Duration::from_secs(1);

static TIME_OF_CHILDREN: Mutex<Duration> = Mutex::new(Duration::ZERO);

pub(crate) struct Family(Box<dyn ChildWrapper>);

impl Family {
    pub fn spawn(command: Command) -> io::Result<(Self, Pipes)> {
        guard()?;
        // With a hidden console of its own it hears neither Ctrl-C nor the closing of ours, which
        // would look like its crash.
        let mut job = CommandWrap::from(command)
            .wrap(CreationFlags(CREATE_NO_WINDOW))
            .wrap(JobObject)
            .spawn()?;
        let ends = all_piped(job.stdin().take(), job.stdout().take(), job.stderr().take());
        let mut family = Self(job);
        let pipes = ends
            .and_then(Pipes::new)
            .inspect_err(|_| family.kill(Reach::Group))?;
        Ok((family, pipes))
    }

    /// How the program itself ended, if it has.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.0.inner_mut().try_wait().ok().flatten()
    }

    pub fn kill(&mut self, _reach: Reach) {
        let began = Instant::now();
        // It is no error that all have gone already.
        self.0.start_kill().ok();
        while self.status().is_none() && began.elapsed() < DYING {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        let used = self
            .0
            .process_handle()
            .and_then(|head| time_of(HANDLE(head.as_raw_handle())));
        *lock(&TIME_OF_CHILDREN) += used.unwrap_or_default();
    }
}

/// Makes sure that our programs go when we do, even one that is not yet in a job of its own: we
/// join a job that every new process inherits, and whose only handle closes however we die.
pub(crate) fn guard() -> io::Result<()> {
    static JOINED: LazyLock<::windows::core::Result<()>> = LazyLock::new(|| {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // Without the second, a crashed engine can wait for a click in a dialog.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (start, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
        // SAFETY: `start` and `size` are those of the structure that this class of information
        // takes. The handle is not inheritable, and never closed.
        unsafe {
            let job = CreateJobObjectW(None, None)?;
            SetInformationJobObject(job, JobObjectExtendedLimitInformation, start, size)?;
            AssignProcessToJobObject(job, GetCurrentProcess())
        }
    });
    JOINED
        .clone()
        .map_err(|cause| io::Error::other(format!("cannot make a job object: {cause}")))
}

/// The processor time used by this process, and by its children that have ended, but not by theirs.
pub(crate) fn processor_time() -> Option<(Duration, Duration)> {
    // SAFETY: it gives a constant, which needs no closing.
    let own = time_of(unsafe { GetCurrentProcess() })?;
    Some((own, *lock(&TIME_OF_CHILDREN)))
}

fn time_of(process: HANDLE) -> Option<Duration> {
    let [mut began, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open, and the call writes only to the four times.
    unsafe {
        GetProcessTimes(
            process,
            &raw mut began,
            &raw mut ended,
            &raw mut kernel,
            &raw mut user,
        )
    }
    .ok()?;
    let ticks =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Some(Duration::from_nanos(100 * (ticks(kernel) + ticks(user))))
}
