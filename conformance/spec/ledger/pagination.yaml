pagination.cursor-accepted:
  says: A cursor that the server issued leads to the next page.
  fix: Accept each nextCursor that you send, and continue after it.
  binds:
    2024-11-05..: SHOULD server/utilities/pagination#implementation-guidelines

pagination.terminates:
  says: Following nextCursor reaches a page without one.
  fix: Leave nextCursor out of the last page, and never send a cursor that leads back.
  binds:
    2024-11-05..: ADVICE server/utilities/pagination#response-format

pagination.empty-cursor:
  says: nextCursor is not an empty string, which some clients follow and others take for the end.
  fix: Leave nextCursor out of the last page.
  binds:
    2024-11-05..2025-11-25: ADVICE server/utilities/pagination#response-format

pagination.no-duplicates:
  says: No item of an unchanged list appears on two pages.
  fix: Start each page just after the previous one's last item.
  binds:
    2024-11-05..: ADVICE server/utilities/pagination#pagination-model

pagination.stable-cursors:
  says: Using a cursor again gives the same page of an unchanged list.
  fix: Encode the position in the cursor, and do not use it up.
  binds:
    2024-11-05..: SHOULD server/utilities/pagination#implementation-guidelines

pagination.invalid-cursor:
  says: A cursor that the server never issued is refused with -32602.
  fix: Answer an unknown cursor with error code -32602, even if you never paginate.
  binds:
    2024-11-05..: SHOULD server/utilities/pagination#error-handling
