package memorytest_test

import (
	"testing"

	"github.com/checkins/checkins/checkin/store/memstore"
	"github.com/checkins/checkins/digest"
	"github.com/checkins/checkins/digest/memorytest"
)

func TestTheDefaultMemory(t *testing.T) {
	memorytest.Run(t, func(*testing.T) digest.Memory { return digest.NewStoreMemory(memstore.New(), "me") })
}
