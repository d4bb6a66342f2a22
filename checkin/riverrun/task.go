package riverrun

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"github.com/checkins/checkins/checkin"
)

const (
	// taskTimeout is far above the engine's own limits. River needs one to clear a dead node's jobs away.
	taskTimeout = 2 * time.Hour
	// pauseAfterError is short enough for River to keep the job available, with no leader involved.
	pauseAfterError = 5 * time.Second
)

type taskArgs checkin.Task

func (taskArgs) Kind() string { return "checkins_task" }

// InsertOpts allows no retry: a task that was not done is still due, and gets a new job.
func (taskArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: taskQueue, MaxAttempts: 1}
}

type taskWorker struct {
	river.WorkerDefaults[taskArgs]
	engine *checkin.CheckIns
}

func (*taskWorker) Timeout(*river.Job[taskArgs]) time.Duration { return taskTimeout }

// Work hands River no error, whose text it would store. The engine reports its own failures.
func (w *taskWorker) Work(ctx context.Context, job *river.Job[taskArgs]) error {
	err := w.engine.Work(ctx, checkin.Task(job.Args))
	if err == nil || errors.Is(err, checkin.ErrBusy) || ctx.Err() != nil {
		return nil
	}
	return river.JobSnooze(pauseAfterError)
}
