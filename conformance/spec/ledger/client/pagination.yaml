client.pagination.follows:
  says: The client follows nextCursor to the last page, and keeps the items of all pages.
  fix: Send the list request again with each nextCursor, until a page has none.
  binds:
    2024-11-05..: SHOULD server/utilities/pagination#implementation-guidelines

client.pagination.opaque:
  says: The client sends only cursors that the server gave it, unchanged.
  fix: Pass nextCursor back exactly as it came, and send no cursor for the first page.
  binds:
    2024-11-05..: MUST server/utilities/pagination#implementation-guidelines

client.pagination.page-size:
  says: The client assumes no page size, so a short or empty page does not end the list.
  fix: Stop only at a page without nextCursor.
  binds:
    2024-11-05..: MUST server/utilities/pagination#pagination-model

client.pagination.empty-cursor:
  says: An empty nextCursor does not end the list.
  fix: Test nextCursor for presence, not for truth.
  binds:
    2026-07-28..: MUST server/utilities/pagination#implementation-guidelines
