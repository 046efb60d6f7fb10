import { layout } from './layout';

const without = 'They show as their own debugger attributes say, or as any other sequence does.';

export const collectionLayouts = {
  lists: layout({
    what: 'the fields of lists, queues, stacks and array segments',
    without,
    types: {
      'System.Collections.Generic.List`1': { _items: 'T[]', _size: 'int' },
      'System.Collections.Generic.Queue`1': { _array: 'T[]', _head: 'int', _size: 'int' },
      'System.Collections.Generic.Stack`1': { _array: 'T[]', _size: 'int' },
      'System.ArraySegment`1': { _array: 'T[]', _offset: 'int', _count: 'int' },
    },
  }),
  spans: layout({
    what: 'the fields of spans and memories',
    without,
    isExact: true,
    types: {
      'System.Span`1': { _reference: 'ref T', _length: 'int' },
      'System.ReadOnlySpan`1': { _reference: 'ref T', _length: 'int' },
      'System.Memory`1': { _object: 'object', _index: 'int', _length: 'int' },
      'System.ReadOnlyMemory`1': { _object: 'object', _index: 'int', _length: 'int' },
    },
  }),
  linkedLists: layout({
    what: 'the nodes of a LinkedList',
    without,
    types: {
      'System.Collections.Generic.LinkedList`1': { head: 'LinkedListNode<T>', count: 'int' },
      'System.Collections.Generic.LinkedListNode`1': {
        next: 'LinkedListNode<T>',
        prev: 'LinkedListNode<T>',
        item: 'T',
      },
    },
  }),
  hashTables: layout({
    what: 'the entries of a Dictionary and a HashSet',
    without,
    types: {
      'System.Collections.Generic.Dictionary`2': {
        _entries: 'Entry<TKey, TValue>[]',
        _count: 'int',
        _freeCount: 'int',
      },
      'System.Collections.Generic.Dictionary`2+Entry': { next: 'int', key: 'TKey', value: 'TValue' },
      'System.Collections.Generic.Dictionary`2+KeyCollection': { _dictionary: 'Dictionary<TKey, TValue>' },
      'System.Collections.Generic.Dictionary`2+ValueCollection': { _dictionary: 'Dictionary<TKey, TValue>' },
      'System.Collections.Generic.HashSet`1': { _entries: 'Entry<T>[]', _count: 'int', _freeCount: 'int' },
      'System.Collections.Generic.HashSet`1+Entry': { Next: 'int', Value: 'T' },
    },
  }),
  orderedDictionaries: layout({
    what: 'the entries of an OrderedDictionary',
    without,
    types: {
      'System.Collections.Generic.OrderedDictionary`2': { _entries: 'Entry<TKey, TValue>[]', _count: 'int' },
      'System.Collections.Generic.OrderedDictionary`2+Entry': { Key: 'TKey', Value: 'TValue' },
      'System.Collections.Generic.OrderedDictionary`2+KeyCollection': {
        _dictionary: 'OrderedDictionary<TKey, TValue>',
      },
      'System.Collections.Generic.OrderedDictionary`2+ValueCollection': {
        _dictionary: 'OrderedDictionary<TKey, TValue>',
      },
    },
  }),
  sortedCollections: layout({
    what: 'the trees and arrays of the sorted collections, and the heap of a PriorityQueue',
    without,
    types: {
      'System.Collections.Generic.SortedSet`1': { root: 'Node<T>', count: 'int' },
      'System.Collections.Generic.SortedSet`1+Node': {
        '<Item>k__BackingField': 'T',
        '<Left>k__BackingField': 'Node<T>',
        '<Right>k__BackingField': 'Node<T>',
      },
      'System.Collections.Generic.SortedDictionary`2': { _set: 'TreeSet<KeyValuePair<TKey, TValue>>' },
      'System.Collections.Generic.SortedDictionary`2+KeyCollection': { _dictionary: 'SortedDictionary<TKey, TValue>' },
      'System.Collections.Generic.SortedDictionary`2+ValueCollection': {
        _dictionary: 'SortedDictionary<TKey, TValue>',
      },
      'System.Collections.Generic.SortedList`2': { keys: 'TKey[]', values: 'TValue[]', _size: 'int' },
      'System.Collections.Generic.SortedList`2+KeyList': { _dict: 'SortedList<TKey, TValue>' },
      'System.Collections.Generic.SortedList`2+ValueList': { _dict: 'SortedList<TKey, TValue>' },
      'System.Collections.Generic.PriorityQueue`2': { _nodes: 'ValueTuple<TElement, TPriority>[]', _size: 'int' },
      'System.Collections.Generic.PriorityQueue`2+UnorderedItemsCollection': {
        _queue: 'PriorityQueue<TElement, TPriority>',
      },
    },
  }),
  collectionWrappers: layout({
    what: 'what the wrappers of collections wrap, those for collection expressions too',
    without,
    types: {
      'System.Collections.ObjectModel.Collection`1': { items: 'IList<T>' },
      'System.Collections.ObjectModel.ReadOnlyCollection`1': { list: 'IList<T>' },
      'System.Collections.ObjectModel.ReadOnlySet`1': { _set: 'ISet<T>' },
      'System.Collections.ObjectModel.ReadOnlyDictionary`2': { m_dictionary: 'IDictionary<TKey, TValue>' },
      'System.Collections.ObjectModel.ReadOnlyDictionary`2+KeyCollection': { _collection: 'ICollection<TKey>' },
      'System.Collections.ObjectModel.ReadOnlyDictionary`2+ValueCollection': { _collection: 'ICollection<TValue>' },
      '<>z__ReadOnlyArray`1': { _items: 'T[]' },
      '<>z__ReadOnlyList`1': { _items: 'List<T>' },
      '<>z__ReadOnlySingleElementList`1': { _item: 'T' },
    },
  }),
  untypedCollections: layout({
    what: 'the fields of the collections from before generics',
    without,
    types: {
      'System.Collections.ArrayList': { _items: 'object[]', _size: 'int' },
      'System.Collections.Queue': { _array: 'object[]', _head: 'int', _size: 'int' },
      'System.Collections.Stack': { _array: 'object[]', _size: 'int' },
      'System.Collections.SortedList': { keys: 'object[]', values: 'object[]', _size: 'int' },
      'System.Collections.Hashtable': { _buckets: 'Bucket[]', _count: 'int' },
      'System.Collections.Hashtable+Bucket': { key: 'object', val: 'object' },
      'System.Collections.ListDictionaryInternal': { head: 'DictionaryNode', count: 'int' },
      'System.Collections.ListDictionaryInternal+DictionaryNode': {
        key: 'object',
        value: 'object',
        next: 'DictionaryNode',
      },
      'System.Collections.Specialized.ListDictionary': { head: 'DictionaryNode', count: 'int' },
      'System.Collections.Specialized.ListDictionary+DictionaryNode': {
        key: 'object',
        value: 'object',
        next: 'DictionaryNode',
      },
      'System.Collections.Specialized.StringCollection': { data: 'ArrayList' },
      'System.Collections.Specialized.OrderedDictionary': { _objectsArray: 'ArrayList' },
      'System.Collections.Specialized.HybridDictionary': { list: 'ListDictionary', hashtable: 'Hashtable' },
    },
  }),
  concurrentCollections: layout({
    what: 'the buckets, segments and nodes of the concurrent collections',
    without,
    types: {
      'System.Collections.Concurrent.ConcurrentDictionary`2': { _tables: 'Tables<TKey, TValue>' },
      'System.Collections.Concurrent.ConcurrentDictionary`2+Tables': {
        _buckets: 'VolatileNode<TKey, TValue>[]',
        _countPerLock: 'int[]',
      },
      'System.Collections.Concurrent.ConcurrentDictionary`2+VolatileNode': { _node: 'Node<TKey, TValue>' },
      'System.Collections.Concurrent.ConcurrentDictionary`2+Node': {
        _key: 'TKey',
        _value: 'TValue',
        _next: 'Node<TKey, TValue>',
      },
      'System.Collections.Concurrent.ConcurrentStack`1': { _head: 'Node<T>' },
      'System.Collections.Concurrent.ConcurrentStack`1+Node': { _value: 'T', _next: 'Node<T>' },
      'System.Collections.Concurrent.ConcurrentQueue`1': { _head: 'ConcurrentQueueSegment<T>' },
      'System.Collections.Concurrent.ConcurrentQueueSegment`1': {
        _slots: 'Slot<T>[]',
        _headAndTail: 'PaddedHeadAndTail',
        _frozenForEnqueues: 'bool',
        _nextSegment: 'ConcurrentQueueSegment<T>',
      },
      'System.Collections.Concurrent.ConcurrentQueueSegment`1+Slot': { Item: 'T' },
      'System.Collections.Concurrent.PaddedHeadAndTail': { Head: 'int', Tail: 'int' },
      'System.Collections.Concurrent.ConcurrentBag`1': { _workStealingQueues: 'WorkStealingQueue<T>' },
      'System.Collections.Concurrent.ConcurrentBag`1+WorkStealingQueue': {
        _headIndex: 'int',
        _tailIndex: 'int',
        _array: 'T[]',
        _mask: 'int',
        _nextQueue: 'WorkStealingQueue<T>',
      },
      'System.Collections.Concurrent.BlockingCollection`1': { _collection: 'IProducerConsumerCollection<T>' },
    },
  }),
  immutableCollections: layout({
    what: 'the trees and arrays of the immutable collections',
    without,
    types: {
      'System.Collections.Immutable.ImmutableArray`1': { array: 'T[]' },
      'System.Collections.Immutable.ImmutableArray`1+Builder': { _elements: 'T[]', _count: 'int' },
      'System.Collections.Immutable.ImmutableStack`1': { _head: 'T', _tail: 'ImmutableStack<T>' },
      'System.Collections.Immutable.ImmutableQueue`1': {
        _forwards: 'ImmutableStack<T>',
        _backwards: 'ImmutableStack<T>',
      },
      'System.Collections.Immutable.ImmutableList`1': { _root: 'Node<T>' },
      'System.Collections.Immutable.ImmutableList`1+Builder': { _root: 'Node<T>' },
      'System.Collections.Immutable.ImmutableList`1+Node': {
        _key: 'T',
        _count: 'int',
        _left: 'Node<T>',
        _right: 'Node<T>',
      },
      'System.Collections.Immutable.ImmutableSortedSet`1': { _root: 'Node<T>' },
      'System.Collections.Immutable.ImmutableSortedSet`1+Builder': { _root: 'Node<T>' },
      'System.Collections.Immutable.ImmutableSortedSet`1+Node': {
        _key: 'T',
        _count: 'int',
        _left: 'Node<T>',
        _right: 'Node<T>',
      },
      'System.Collections.Immutable.ImmutableSortedDictionary`2': { _root: 'Node<TKey, TValue>', _count: 'int' },
      'System.Collections.Immutable.ImmutableSortedDictionary`2+Builder': {
        _root: 'Node<TKey, TValue>',
        _count: 'int',
      },
      'System.Collections.Immutable.ImmutableSortedDictionary`2+Node': {
        _key: 'TKey',
        _value: 'TValue',
        _left: 'Node<TKey, TValue>',
        _right: 'Node<TKey, TValue>',
      },
      'System.Collections.Immutable.ImmutableHashSet`1': { _root: 'SortedInt32KeyNode<HashBucket<T>>', _count: 'int' },
      'System.Collections.Immutable.ImmutableHashSet`1+Builder': {
        _root: 'SortedInt32KeyNode<HashBucket<T>>',
        _count: 'int',
      },
      'System.Collections.Immutable.ImmutableHashSet`1+HashBucket': {
        _firstValue: 'T',
        _additionalElements: 'Node<T>',
      },
      'System.Collections.Immutable.ImmutableDictionary`2': {
        _root: 'SortedInt32KeyNode<HashBucket<TKey, TValue>>',
        _count: 'int',
      },
      'System.Collections.Immutable.ImmutableDictionary`2+Builder': {
        _root: 'SortedInt32KeyNode<HashBucket<TKey, TValue>>',
        _count: 'int',
      },
      'System.Collections.Immutable.ImmutableDictionary`2+HashBucket': {
        _firstValue: 'KeyValuePair<TKey, TValue>',
        _additionalElements: 'Node<KeyValuePair<TKey, TValue>>',
      },
      'System.Collections.Immutable.SortedInt32KeyNode`1': {
        _value: 'TValue',
        _left: 'SortedInt32KeyNode<TValue>',
        _right: 'SortedInt32KeyNode<TValue>',
      },
    },
  }),
  frozenCollections: layout({
    what: 'the arrays of each class of frozen collection',
    without,
    types: {
      'System.Collections.Frozen.ItemsFrozenSet`2': { _items: 'T[]' },
      'System.Collections.Frozen.SmallFrozenSet`1': { _items: 'T[]' },
      'System.Collections.Frozen.SmallValueTypeComparableFrozenSet`1': { _items: 'T[]' },
      'System.Collections.Frozen.SmallValueTypeDefaultComparerFrozenSet`1': { _items: 'T[]' },
      'System.Collections.Frozen.LengthBucketsFrozenSet': { _items: 'string[]' },
      'System.Collections.Frozen.OrdinalStringFrozenSet': { _items: 'string[]' },
      'System.Collections.Frozen.KeysAndValuesFrozenDictionary`2': { _keys: 'TKey[]', _values: 'TValue[]' },
      'System.Collections.Frozen.SmallFrozenDictionary`2': { _keys: 'TKey[]', _values: 'TValue[]' },
      'System.Collections.Frozen.SmallValueTypeComparableFrozenDictionary`2': { _keys: 'TKey[]', _values: 'TValue[]' },
      'System.Collections.Frozen.SmallValueTypeDefaultComparerFrozenDictionary`2': {
        _keys: 'TKey[]',
        _values: 'TValue[]',
      },
      'System.Collections.Frozen.DenseIntegralFrozenDictionary+WithFullValues`3': {
        _keys: 'TKey[]',
        _values: 'TValue[]',
      },
      'System.Collections.Frozen.DenseIntegralFrozenDictionary+WithOptionalValues`3': {
        _keys: 'TKey[]',
        _values: 'TValue[]',
      },
      'System.Collections.Frozen.LengthBucketsFrozenDictionary`1': { _keys: 'string[]', _values: 'TValue[]' },
      'System.Collections.Frozen.OrdinalStringFrozenDictionary`1': { _keys: 'string[]', _values: 'TValue[]' },
      'System.Collections.Frozen.Int32FrozenSet': { _hashTable: 'FrozenHashTable' },
      'System.Collections.Frozen.Int32FrozenDictionary`1': { _hashTable: 'FrozenHashTable', _values: 'TValue[]' },
      'System.Collections.Frozen.FrozenHashTable': { '<HashCodes>k__BackingField': 'int[]' },
    },
  }),
  expandoObjects: layout({
    what: 'the members of an ExpandoObject',
    without,
    types: {
      'System.Dynamic.ExpandoObject': { _data: 'ExpandoData', _count: 'int' },
      'System.Dynamic.ExpandoObject+ExpandoData': { Class: 'ExpandoClass', _dataArray: 'object[]' },
      'System.Dynamic.ExpandoClass': { _keys: 'string[]' },
    },
  }),
};
