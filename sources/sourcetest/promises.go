package sourcetest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/checkins/checkins/sources"
)

const day = 24 * time.Hour

func nameIsStable(_ context.Context, t *trial) error {
	if first, second := t.driver.Source.Name(), t.Open().Name(); first == "" || first != second {
		return fmt.Errorf("two instances are named %q and %q, want one name that is not empty", first, second)
	}
	return nil
}

func firstLookCoversSince(ctx context.Context, t *trial) error {
	return t.expect(ctx, t.driver, t.add(2))
}

func firstLookLeavesOutOlder(ctx context.Context, t *trial) error {
	t.add(2)
	t.driver.Advance(60 * day)
	if err := t.expect(ctx, t.driver, nil); err != nil {
		return err
	}
	return t.expect(ctx, t.driver, nil)
}

// cursorIsSmall leans on the driver, which refuses a bad page, here also one with no things.
func cursorIsSmall(ctx context.Context, t *trial) error {
	markers, err := t.begin(ctx, 1)
	if err != nil {
		return err
	}
	return errors.Join(t.expect(ctx, t.driver, markers), t.expect(ctx, t.driver, nil))
}

// pagingLosesNothing also lets a thing arrive between two pages.
func pagingLosesNothing(ctx context.Context, t *trial) error {
	if _, err := t.begin(ctx, cmp.Or(t.Backlog, 25)); err != nil {
		return err
	}
	page, err := t.driver.Check(ctx)
	if err != nil {
		return err
	}
	things := t.driver.Apply(page).Things
	if !page.More {
		if err := t.exactly(things, t.added); err != nil {
			return fmt.Errorf("on a page without More: %w", err)
		}
	}
	t.add(1)
	return t.finish(ctx, t.driver, things)
}

// finish checks that what is known and what d goes on to find are everything, once each.
// It looks twice: a thing that arrives during a listing may wait for the next.
func (t *trial) finish(ctx context.Context, d *Driver, known []sources.Thing) error {
	for range 2 {
		look, err := d.Drain(ctx)
		if err != nil {
			return err
		}
		known = append(known, look.Things...)
	}
	return t.exactly(known, t.added)
}

func resumesFromAnyCursor(ctx context.Context, t *trial) error {
	type snapshot struct {
		driver *Driver
		known  []sources.Thing
	}
	var snapshots []snapshot
	var known []sources.Thing
	for _, n := range []int{0, 2, cmp.Or(t.Backlog, 25), 1} {
		t.add(n)
		for more := true; more && len(snapshots) < maxPages; {
			snapshots = append(snapshots, snapshot{t.driver.Fork(), slices.Clone(known)})
			page, err := t.driver.Check(ctx)
			if err != nil {
				return err
			}
			known, more = append(known, t.driver.Apply(page).Things...), page.More
		}
	}
	for i, s := range snapshots {
		s.driver.skipped = t.driver.skipped
		if err := t.finish(ctx, s.driver, s.known); err != nil {
			return fmt.Errorf("resuming after %d pages: %w", i, err)
		}
	}
	return nil
}

func pageCanBeThrownAway(ctx context.Context, t *trial) error {
	markers, err := t.begin(ctx, 3)
	if err != nil {
		return err
	}
	lost, err := t.driver.Check(ctx)
	if err != nil {
		return err
	}
	t.driver.Advance(max(lost.Rest, time.Second))
	look, err := t.driver.Drain(ctx)
	if err = cmp.Or(err, t.exactly(look.Things, markers)); err != nil {
		return err
	}
	if again := t.driver.Apply(lost).Things; len(again) > 0 {
		return fmt.Errorf("thing %q had another identity when its page was asked for again", again[0].ID)
	}
	return nil
}

func freshInstanceCarriesOn(ctx context.Context, t *trial) error {
	for _, n := range []int{0, 2, 0, 1} {
		markers := t.add(n)
		t.driver.Source = t.Open()
		if err := t.expect(ctx, t.driver, markers); err != nil {
			return err
		}
	}
	return nil
}

func callsMayOverlap(ctx context.Context, t *trial) error {
	markers, err := t.begin(ctx, 3)
	if err != nil {
		return err
	}
	var wg sync.WaitGroup
	errs := make([]error, 3)
	for i := range errs {
		fork := t.driver.Fork()
		wg.Go(func() { errs[i] = t.expect(ctx, fork, markers) })
	}
	wg.Wait()
	return cmp.Or(errs...)
}

func cancellationLosesNothing(ctx context.Context, t *trial) error {
	markers, err := t.begin(ctx, 2)
	if err != nil {
		return err
	}
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := t.driver.Check(cancelled); !errors.Is(err, context.Canceled) {
		return errors.Join(errors.New("a cancelled Check did not return context.Canceled"), err)
	}
	return t.expect(ctx, t.driver, markers)
}

// neverRepeats goes on looking until the check-in has forgotten what it saw.
func neverRepeats(ctx context.Context, t *trial) error {
	markers, err := t.begin(ctx, 3)
	if err != nil {
		return err
	}
	if err := t.expect(ctx, t.driver, markers); err != nil {
		return err
	}
	const step = 5 * day
	for age := time.Duration(0); age <= sources.SeenFor+step; age += step {
		if err := t.expect(ctx, t.driver, nil); err != nil {
			return fmt.Errorf("%d days later: %w", age/day, err)
		}
		t.driver.Advance(step)
	}
	return nil
}
