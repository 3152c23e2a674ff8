//! A function as a person reads it: labels and instructions, with the passes' edits in place.

use std::ops::{Index, Range};

use crate::flow::{BlockId, Draft, InstrId, Place};
use crate::ir::Origin;
use crate::isa::Trait;

/// A row's number, from the top of the function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RowId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Row {
    /// Every block has one, so that there is a place to stand at a join and in an empty block.
    Label(BlockId),
    /// One that a pass removed keeps its row, and stepping over it does nothing.
    Instruction(InstrId),
}

impl Row {
    pub fn instruction(self) -> Option<InstrId> {
        match self {
            Self::Label(_) => None,
            Self::Instruction(id) => Some(id),
        }
    }

    pub fn origin(self, draft: &Draft<'_>) -> Origin {
        match self {
            Self::Label(block) => draft.function[block].origin,
            Self::Instruction(id) => draft[id].origin,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Rows {
    rows: Vec<Row>,
    /// Each block's label, and then the number of rows.
    starts: Vec<usize>,
    of_instruction: Vec<RowId>,
}

impl Rows {
    pub fn new(draft: &Draft<'_>) -> Self {
        let (mut rows, mut starts) = (Vec::new(), Vec::new());
        let mut of_instruction = vec![RowId::default(); draft.id_count()];
        for block in draft.function.block_ids() {
            starts.push(rows.len());
            rows.push(Row::Label(block));
            let mut add = |id: InstrId| {
                if !draft[id].is(Trait::Debug) {
                    rows.push(Row::Instruction(id));
                }
                of_instruction[id.index()] = RowId(rows.len() - 1);
            };
            let in_file = draft.function[block].instructions.clone().map(InstrId);
            let mut removed = in_file.filter(|id| draft.is_removed(*id)).peekable();
            for id in draft.block(block) {
                while let Some(gone) = removed.next_if(|gone| *gone < id && !draft.is_inserted(id))
                {
                    add(gone);
                }
                add(id);
            }
            removed.for_each(add);
        }
        starts.push(rows.len());
        Self { rows, starts, of_instruction }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = RowId> + Clone + use<> {
        (0..self.len()).map(RowId)
    }

    pub fn of(&self, id: InstrId) -> RowId {
        self.of_instruction[id.index()]
    }

    pub fn label(&self, block: BlockId) -> RowId {
        RowId(self.starts[block.index()])
    }

    pub fn last(&self, block: BlockId) -> RowId {
        RowId(self.span(block).end - 1)
    }

    /// The numbers of a block's rows, its label included.
    pub fn span(&self, block: BlockId) -> Range<usize> {
        self.starts[block.index()]..self.starts[block.index() + 1]
    }

    pub fn block_of(&self, row: RowId) -> BlockId {
        BlockId(self.starts.partition_point(|start| *start <= row.0) as u32 - 1)
    }

    /// The gap in the draft just before this row.
    pub fn place(&self, row: RowId, draft: &Draft<'_>) -> Place {
        let block = self.block_of(row);
        let rest = self.rows[row.0..self.span(block).end].iter();
        let next = rest.filter_map(|row| row.instruction()).find(|id| !draft.is_removed(*id));
        next.map_or(Place::End(block), Place::Before)
    }
}

impl Index<RowId> for Rows {
    type Output = Row;

    fn index(&self, row: RowId) -> &Row {
        &self.rows[row.0]
    }
}
