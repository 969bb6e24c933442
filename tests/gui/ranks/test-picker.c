#include "app/ranks/rank-picker.h"
#include "model/diff/diff.h"
#include "suites.h"

static GtkWidget *show_open(const char *folder)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load(folder, NULL));
    GtkWidget *picker = gms_gui_show(GMS_TYPE_RANK_PICKER, session, 600, 36);

    gms_rank_picker_popup(GMS_RANK_PICKER(picker));
    gms_gui_settle(picker);
    return picker;
}

/* Destroying the window instead would leave a timer of GTK 4.8 with the popover's dead surface. */
static void put_away(GtkWidget *picker)
{
    gtk_popover_popdown(gms_gui_find_id(picker, "popover"));
    gtk_widget_set_visible(GTK_WIDGET(gtk_widget_get_root(picker)), FALSE);
}

static void click(GtkWidget *picker, const char *text)
{
    gms_rank_picker_popup(GMS_RANK_PICKER(picker));
    gms_gui_wait_until(gms_gui_find_text(gms_gui_find_id(picker, "popover"), text));

    GtkWidget *label = gms_gui_find_text(gms_gui_find_id(picker, "popover"), text);
    g_assert_true(gtk_widget_is_sensitive(label));
    g_signal_emit_by_name(gtk_widget_get_ancestor(label, GTK_TYPE_BUTTON), "clicked");
}

static void type(GtkWidget *picker, const char *entry, const char *text)
{
    gms_rank_picker_popup(GMS_RANK_PICKER(picker));
    gtk_editable_set_text(gms_gui_find_id(picker, entry), text);
    g_signal_emit_by_name(gms_gui_find_id(picker, entry), "activate");
}

static const GmsAnalysis *assert_choice(GtkWidget *picker, const char *ranks, const char *label)
{
    const GmsAnalysis *analysis = assert_shown(picker, ranks);

    g_assert_cmpstr(gtk_label_get_text(gms_gui_find_id(picker, "label")), ==, label);
    return analysis;
}

static void test_showing(void)
{
    GtkWidget *picker = show_open("mpi-before");

    assert_choice(picker, "0-7", "All ranks");
    g_assert_null(gms_gui_find_text(picker, "only a guess"));
    click(picker, "Mean");
    g_assert_cmpfloat_with_epsilon(assert_choice(picker, "0-7", "Mean of all ranks")->tally->cost,
                                   8.77 / 8, 1e-9);
    click(picker, "Sum");
    type(picker, "show_entry", "1-4,6");
    assert_choice(picker, "1-4, 6", "Ranks 1-4, 6");

    type(picker, "show_entry", "12");
    assert_choice(picker, "1-4, 6", "Ranks 1-4, 6");
    g_assert_true(gtk_widget_get_visible(gms_gui_find_id(picker, "problem")));
    g_signal_emit_by_name(gms_gui_find_type(picker, GTK_TYPE_LIST_VIEW), "activate", 5);
    assert_choice(picker, "5", "Rank 5");
    type(picker, "show_entry", "");
    assert_choice(picker, "0-7", "All ranks");
    put_away(picker);
}

static void test_leaving_out(void)
{
    GtkWidget *picker = show_open("mpi-after");

    g_assert_nonnull(gms_gui_find_text(picker, "only a guess"));
    click(picker, "Leave Out Rank 0");
    assert_choice(picker, "1-7", "Ranks 1-7");

    GtkWidget *row = gtk_widget_get_parent(gms_gui_find_text(picker, "PID 24287"));
    gtk_check_button_set_active(gms_gui_find_type(row, GTK_TYPE_CHECK_BUTTON), FALSE);
    assert_choice(picker, "1, 3-7", "Ranks 1, 3-7");
    click(picker, "Put Back Rank 0");
    assert_shown(picker, "0, 1, 3-7");
    click(picker, "Put All Back");
    assert_choice(picker, "0-7", "All ranks");
    put_away(picker);
}

static void test_comparing(void)
{
    GtkWidget *picker = show_open("mpi-before");

    click(picker, "The Mean of the Others");
    g_assert_cmpuint(assert_choice(picker, "5", "Rank 5 vs. the others")->diff->n_significant, ==,
                     1);
    type(picker, "show_entry", "4");
    assert_choice(picker, "4", "Rank 4 vs. the others");
    click(picker, "Leave Out Rank 0");
    g_assert_cmpuint(
        assert_choice(picker, "4", "Rank 4 vs. the others")->scope->baseline_ranks->count, ==, 6);
    type(picker, "baseline_entry", "1-3");
    assert_choice(picker, "4", "Rank 4 vs. 1-3");
    type(picker, "show_entry", "4,6");
    assert_choice(picker, "4, 6", "Mean of ranks 4, 6 vs. 1-3");
    type(picker, "show_entry", "4");
    click(picker, "Stop Comparing");
    g_assert_null(assert_choice(picker, "4", "Rank 4")->diff);
    put_away(picker);
}

static void note_request(int *noted, GmsRequest request)
{
    *noted = request;
}

static void test_one_rank(void)
{
    GtkWidget *picker = show_open("x86_64-pie");
    int request = -1;

    assert_choice(picker, "0", "Compare");
    g_assert_null(gms_gui_find_text(picker, "Sum"));
    g_signal_connect_swapped(gms_view_get_session(GMS_VIEW(picker)), "request",
                             G_CALLBACK(note_request), &request);
    click(picker, "An Earlier Run");
    g_assert_cmpint(request, ==, GMS_REQUEST_CHOOSE_BASELINE_FILES);
    put_away(picker);
}

void add_picker_tests(void)
{
    g_test_add_func("/picker/showing", test_showing);
    g_test_add_func("/picker/leaving-out", test_leaving_out);
    g_test_add_func("/picker/comparing", test_comparing);
    g_test_add_func("/picker/one-rank", test_one_rank);
}
