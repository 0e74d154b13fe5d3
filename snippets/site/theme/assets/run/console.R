# Runs a reader's R in her browser. The build tries an exercise's code here too.
# This file's value is a list of functions, so it defines nothing that she could remove.
local({
  most_plots <- 50
  most_numbers <- 10000
  first_options <- NULL
  plots_begun <- 0

  headline <- function(kind, condition) {
    call <- conditionCall(condition)
    is_hers <- is.call(call) && !deparse(call[[1]])[1] %in% c("eval", "parse")
    place <- if (is_hers) paste0(" in ", deparse(call, nlines = 1)) else ""
    text <- sub("^<text>:([0-9]+):[0-9]+:", "line \\1:", conditionMessage(condition))
    substr(paste0(kind, place, ": ", text), 1, 2000)
  }

  # As at R's prompt: each visible value is printed.
  evaluate <- function(code, where) {
    withCallingHandlers(
      for (statement in parse(text = code, keep.source = FALSE)) {
        outcome <- withVisible(eval(statement, where))
        if (outcome$visible) eval(quote(print(x)), list(x = outcome$value), where)
      },
      warning = function(condition) {
        message(headline("Warning", condition))
        tryInvokeRestart("muffleWarning")
      }
    )
  }

  error_of <- function(work) tryCatch({ work; "" }, error = function(e) headline("Error", e))

  setup <- function() {
    options(width = 80, device = function(...) {
      webr::canvas(width = 440, height = 340, bg = "white", capture = TRUE)
      grDevices::dev.control("enable")
    })
    options(pager = function(files, ...) writeLines(gsub("_\b", "", unlist(lapply(files, readLines)), fixed = TRUE)))
    first_options <<- options()
    count <- function() {
      plots_begun <<- plots_begun + 1
      # R goes on after an error in a hook, so this is another kind of condition.
      if (plots_begun > most_plots) signalCondition(structure(list(), class = c("too_many_plots", "condition")))
    }
    for (hook in c("before.plot.new", "before.grid.newpage")) setHook(hook, count)
    refuse <- function(...) stop("R cannot quit here. Press Stop, or reload the page.", call. = FALSE)
    attach(list(q = refuse, quit = refuse), name = "browser", warn.conflicts = FALSE)
  }

  reset <- function(folder) {
    setwd(folder)
    rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
    while (sink.number()) sink()
    options(first_options)
    grDevices::graphics.off()
    webr::canvas_purge()
  }

  strokes <- function() {
    if (names(grDevices::dev.cur()) == "canvas") length(grDevices::recordPlot()[[1]]) else 0
  }

  # Runs a block and sends each plot that it began or added to. Returns its error, or "".
  execute <- function(code, workdir) {
    if (nzchar(workdir)) {
      previous <- setwd(workdir)
      on.exit(setwd(previous))
    }
    plots_begun <<- 0
    earlier <- webr::canvas_cache()
    drawn <- strokes()
    error <- tryCatch(
      error_of(evaluate(code, globalenv())),
      too_many_plots = function(...) sprintf("Error: one run may draw at most %d plots", most_plots)
    )
    plots <- setdiff(webr::canvas_cache(), earlier)
    if (!length(plots) && length(earlier) && strokes() > drawn) plots <- max(earlier)
    for (plot in plots) webr::eval_js(sprintf("sendPlot(%d)", plot))
    error
  }

  quoted <- function(text) {
    points <- utf8ToInt(enc2utf8(text))
    plain <- points > 31 & !points %in% c(34, 92)
    characters <- ifelse(plain, intToUtf8(points, multiple = TRUE), sprintf("\\u%04x", points))
    paste0('"', paste(characters, collapse = ""), '"')
  }

  result <- function(call, where) {
    error <- error_of(value <- unlist(suppressWarnings(eval(str2lang(call), where))))
    if (nzchar(error)) return(sprintf('{"error": %s}', quoted(error)))
    is_numbers <- (is.numeric(value) || is.logical(value)) && length(value) <= most_numbers
    if (!is_numbers || any(is.na(value) & !is.nan(value))) return("{}")
    written <- sub("Inf", "Infinity", sprintf('"%.17g"', as.numeric(value)))
    sprintf('{"numbers": [%s]}', paste(written, collapse = ", "))
  }

  # Runs an exercise's code by itself, then each call on it. The JSON is that of _console.py.
  attempt <- function(code, calls) {
    where <- new.env(parent = parent.env(globalenv()))
    plots_begun <<- 0
    error <- error_of(evaluate(code, where))
    if (nzchar(error)) return(sprintf('{"error": %s}', quoted(error)))
    sprintf('{"results": [%s]}', paste(vapply(calls, result, "", where), collapse = ", "))
  }

  list(setup = setup, reset = reset, execute = execute, attempt = attempt)
})
