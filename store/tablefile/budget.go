package tablefile

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow/memory"
)

// MaxBatchBytes limits what one batch of Parquet or Arrow records, or one Arrow message, unpacks to.
const MaxBatchBytes = 512 << 20

// ErrTooLarge says that a Budget was spent.
var ErrTooLarge = fmt.Errorf("it unpacks to more than the limit of %d MB at once; write it in smaller batches", MaxBatchBytes>>20)

// Budget is an allocator for input that is compressed or may claim any length. It stops a reader, by a panic,
// before that has allocated more than MaxBatchBytes since the last Renew.
type Budget struct {
	memory.GoAllocator
	spent int
}

// Renew starts the count again.
func (b *Budget) Renew() { b.spent = 0 }

// IsSpent reports whether the budget has stopped a reader, which may have turned the panic into any error.
func (b *Budget) IsSpent() bool { return b.spent > MaxBatchBytes }

func (b *Budget) spend(size int) {
	if b.spent += min(max(size, 0), MaxBatchBytes+1); b.IsSpent() {
		panic(ErrTooLarge)
	}
}

// Allocate is memory.Allocator's.
func (b *Budget) Allocate(size int) []byte {
	b.spend(size)
	return b.GoAllocator.Allocate(size)
}

// Reallocate is memory.Allocator's.
func (b *Budget) Reallocate(size int, old []byte) []byte {
	b.spend(size - len(old))
	return b.GoAllocator.Reallocate(size, old)
}
