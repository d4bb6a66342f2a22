package sourcetest_test

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/sources"
	"github.com/checkins/checkins/sources/sourcetest"
)

// Parcels reports the scans in a host's own table, whose ids only rise.
type Parcels struct{ Table *Table }

func (Parcels) Name() string { return "parcels" }

func (p Parcels) Check(ctx context.Context, req sources.Request) (sources.Page, error) {
	const pageSize = 20
	page := sources.Page{Cursor: cmp.Or(req.Cursor, "0")}
	last, err := strconv.Atoi(page.Cursor)
	if err != nil {
		return sources.Page{}, err
	}
	scans, err := p.Table.After(ctx, last, req.Since, pageSize)
	if err != nil {
		return sources.Page{}, err
	}
	for _, scan := range scans {
		page.Cursor = strconv.Itoa(scan.ID)
		page.Things = append(page.Things, sources.Thing{
			ID:    page.Cursor,
			Kind:  sources.KindUpdate,
			Title: scan.Status,
			At:    scan.At,
		})
	}
	page.More = len(scans) == pageSize
	return page, nil
}

func TestParcels(t *testing.T) {
	sourcetest.Run(t, func(t *testing.T) sourcetest.Fixture {
		table := &Table{}
		return sourcetest.Fixture{
			Open: func() sources.TriggerSource { return Parcels{table} },
			Add:  func(marker string, now time.Time) { table.Insert(marker, now) },
		}
	})
}

func Example() {
	table := &Table{}
	table.Insert("Out for delivery", time.Now())

	driver := &sourcetest.Driver{Source: Parcels{table}}
	for range 2 {
		look, err := driver.Drain(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(look.Titles())
	}
	// Output:
	// [Out for delivery]
	// []
}

// Table stands in for the host's database.
type Table struct{ scans []Scan }

type Scan struct {
	ID     int
	Status string
	At     time.Time
}

func (t *Table) Insert(status string, at time.Time) {
	t.scans = append(t.scans, Scan{len(t.scans) + 1, status, at})
}

// After is SELECT … WHERE id > ? AND at >= ? ORDER BY id LIMIT ?.
func (t *Table) After(ctx context.Context, id int, since time.Time, limit int) ([]Scan, error) {
	var scans []Scan
	for _, scan := range t.scans[id:] {
		if !scan.At.Before(since) && len(scans) < limit {
			scans = append(scans, scan)
		}
	}
	return scans, ctx.Err()
}

func TestTheGuideQuotesThisFile(t *testing.T) {
	guide, err := os.ReadFile("../../docs/writing-a-source.md")
	require.NoError(t, err)
	code, err := os.ReadFile("example_test.go")
	require.NoError(t, err)
	blocks := strings.Split(string(guide), "```go\n")[1:]
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		block, _, _ = strings.Cut(block, "```")
		assert.Contains(t, string(code), block)
	}
}
